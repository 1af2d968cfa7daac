import { type TextKey, TEXTS } from './texts/index.js';

const wanted =
  new URLSearchParams(location.search).get('lang') ?? localStorage.getItem('language') ?? navigator.language;
let language: 'zh' | 'en' = wanted.startsWith('zh') ? 'zh' : 'en';
const listeners: (() => void)[] = [];

export const currentLanguage = (): 'zh' | 'en' => language;
const locale = (): string => (language === 'zh' ? 'zh-CN' : 'en-GB');

export const number = (value: number): string => value.toLocaleString(locale(), { maximumFractionDigits: 1 });
/** 1.2万, or 12K. */
export const roughly = (value: number): string => value.toLocaleString(locale(), { notation: 'compact' });

/** The text for a key, with the values in place of each `{}`. `{post|posts}` agrees with the value before it. */
export function text(key: TextKey, ...values: (string | number)[]): string {
  let at = -1;
  return TEXTS[key][language === 'zh' ? 0 : 1].replace(
    /\{(?:(\w+)\|(\w+))?\}/g,
    (_, one?: string, many?: string) => {
      if (one && many) return values[at] === 1 ? one : many;
      const value = values[++at];
      return typeof value === 'number' ? number(value) : value;
    },
  );
}

/** As a datetime-local field and the API take it: 2024-05-31T18:00, in Beijing. */
export const beijingTime = (time: string | number): string =>
  new Date(new Date(time).getTime() + 8 * 3600_000).toISOString().slice(0, 16);

export const shownTime = (time: string | number): string => beijingTime(time).replace('T', ' ');

/** Two times, the second without what it shares with the first. */
export function shownPeriod(from: string | number, to: string | number): string {
  const [first, last] = [shownTime(from), shownTime(to)];
  if (first === last) return first;
  const shared = [11, 5, 0].find((length) => first.startsWith(last.slice(0, length)));
  return `${first} – ${last.slice(shared)}`;
}

export function translatePage(): void {
  document.documentElement.lang = locale();
  for (const node of document.querySelectorAll<HTMLElement>('[data-text]'))
    node.textContent = text(node.dataset.text as TextKey);
  for (const node of document.querySelectorAll<HTMLInputElement>('[data-hint]'))
    node.placeholder = text(node.dataset.hint as TextKey);
  for (const node of document.querySelectorAll<HTMLElement>('[data-label]'))
    node.ariaLabel = text(node.dataset.label as TextKey);
}

export const onLanguage = (redraw: () => void): void => void listeners.push(redraw);

export function switchLanguage(): void {
  language = language === 'zh' ? 'en' : 'zh';
  localStorage.setItem('language', language);
  const parameters = new URLSearchParams(location.search);
  if (parameters.has('lang')) {
    parameters.set('lang', language);
    history.replaceState(null, '', `?${parameters}`);
  }
  translatePage();
  for (const redraw of listeners) redraw();
}
