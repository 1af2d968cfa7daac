/* global document, localStorage, location, navigator, URLSearchParams */
import { TEXTS } from './texts.js';

const wanted =
  new URLSearchParams(location.search).get('lang') ?? localStorage.getItem('language') ?? navigator.language;
export const isChinese = wanted.startsWith('zh');
const locale = isChinese ? 'zh-CN' : 'en-GB';

export const number = (value) => value.toLocaleString(locale, { maximumFractionDigits: 1 });

/** The text for a key, with a count in place of its `{}`. */
export const text = (key, count = 0) => TEXTS[key][isChinese ? 0 : 1].replace('{}', number(count));

export const failure = (error) => (error.status ? error.message : text('unreachable'));

/** As a datetime-local field and the API take it: 2024-05-31T18:00, in Beijing. */
export const beijingTime = (time) =>
  new Date(new Date(time).getTime() + 8 * 3600_000).toISOString().slice(0, 16);

export const shownTime = (time) => beijingTime(time).replace('T', ' ');

export function translatePage() {
  document.documentElement.lang = locale;
  for (const node of document.querySelectorAll('[data-text]')) node.textContent = text(node.dataset.text);
  for (const node of document.querySelectorAll('[data-hint]'))
    node.placeholder = node.ariaLabel = text(node.dataset.hint);
}

export function switchLanguage() {
  localStorage.setItem('language', isChinese ? 'en' : 'zh');
  const parameters = new URLSearchParams(location.search);
  if (!parameters.has('lang')) return location.reload();
  parameters.delete('lang');
  location.search = parameters;
}
