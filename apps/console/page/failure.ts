import { ApiError } from './api.js';
import { type Child, element } from './dom.js';
import { currentLanguage, text } from './language.js';
import { BY_STATUS, CAUSES, PLACES } from './texts/server.js';

/** A message of the server, which speaks English. One that has no Chinese wording is folded under a general one. */
export function serverMessage(message: string, general: string): HTMLElement {
  if (currentLanguage() === 'en') return element('div', {}, message);
  const cause = CAUSES.find(([pattern]) => pattern.test(message));
  if (cause) {
    const worded = [cause, ...PLACES].reduce(
      (words, [pattern, wording]) => words.replace(pattern, wording),
      message,
    );
    return element('div', { title: message }, worded);
  }
  return element(
    'details.detail',
    {},
    element('summary', {}, general),
    element('code', { lang: 'en' }, message),
  );
}

function queryFault({ query, code, position, length }: NonNullable<ApiError['fault']>): Child[] {
  const part = (from: number, to?: number): string => [...query].slice(from, to).join('');
  const end = position + length;
  return [
    length > 0 &&
      element('code.query', {}, part(0, position), element('mark', {}, part(position, end)), part(end)),
    element('div', {}, text(code)),
  ];
}

function causeOf(error: unknown): Child[] {
  if (!(error instanceof ApiError)) return [text('unreachable')];
  if (error.fault) return queryFault(error.fault);
  if (error.message.startsWith('this token only reads')) return [text('readOnlyNote')];
  return [serverMessage(error.message, BY_STATUS[error.status] ?? BY_STATUS[500])];
}

export const failure = (error: unknown): HTMLElement =>
  element('div.failure', { role: 'alert' }, ...causeOf(error));

export const notice = (title: string, ...parts: Child[]): HTMLElement =>
  element('div.notice', { id: 'notice' }, element('h3', {}, title), ...parts);

export const failureNotice = (error: unknown): HTMLElement =>
  notice(text(error instanceof ApiError && error.fault ? 'badQuery' : 'failed'), failure(error));
