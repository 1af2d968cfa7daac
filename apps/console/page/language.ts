import { ApiError } from './api.js';
import { type TextKey, TEXTS } from './texts.js';

const wanted =
  new URLSearchParams(location.search).get('lang') ?? localStorage.getItem('language') ?? navigator.language;
export const isChinese = wanted.startsWith('zh');
const locale = isChinese ? 'zh-CN' : 'en-GB';

export const number = (value: number): string => value.toLocaleString(locale, { maximumFractionDigits: 1 });

/** The text for a key, with a count in place of its `{}`. */
export const text = (key: TextKey, count = 0): string =>
  TEXTS[key][isChinese ? 0 : 1].replace('{}', number(count));

export const failure = (error: unknown): string =>
  error instanceof ApiError ? error.message : text('unreachable');

/** As a datetime-local field and the API take it: 2024-05-31T18:00, in Beijing. */
export const beijingTime = (time: string | number): string =>
  new Date(new Date(time).getTime() + 8 * 3600_000).toISOString().slice(0, 16);

export const shownTime = (time: string | number): string => beijingTime(time).replace('T', ' ');

export function translatePage(): void {
  document.documentElement.lang = locale;
  for (const node of document.querySelectorAll<HTMLElement>('[data-text]'))
    node.textContent = text(node.dataset.text as TextKey);
  for (const node of document.querySelectorAll<HTMLInputElement>('[data-hint]'))
    node.placeholder = node.ariaLabel = text(node.dataset.hint as TextKey);
}

export function switchLanguage(): void {
  localStorage.setItem('language', isChinese ? 'en' : 'zh');
  const parameters = new URLSearchParams(location.search);
  if (!parameters.has('lang')) return location.reload();
  parameters.delete('lang');
  location.search = parameters.toString();
}
