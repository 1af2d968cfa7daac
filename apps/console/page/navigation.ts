import { type Parameters, searchOf } from './api.js';
import { type Child, type Classes, element } from './dom.js';

/** The address is the only place where the view and the search are kept. */
export function currentParameters(): Parameters {
  const given = new URLSearchParams(location.search);
  const valueOf = (name: string): string | undefined => {
    const values = given.getAll(name).filter(Boolean);
    return /kind|tone/.test(name) ? values.join() || undefined : values.at(-1);
  };
  return Object.fromEntries([...given.keys()].map((name) => [name, valueOf(name)]));
}

const addressOf = (parameters: Parameters): string =>
  searchOf({ ...parameters, lang: currentParameters().lang }) || location.pathname;

/** Goes there by the same event as the Back button. A view that was seen before is as it was left, unless `anew`. */
export function go(parameters: Parameters, { anew = false } = {}): void {
  const address = addressOf(parameters);
  if (address !== (location.search || location.pathname)) history.pushState(null, '', address);
  dispatchEvent(new PopStateEvent('popstate', { state: { anew } }));
}

/** Makes an anchor lead to a view of this page. It can still be opened in a new tab. */
export function leadTo(anchor: HTMLAnchorElement, parameters: Parameters): HTMLAnchorElement {
  anchor.href = addressOf(parameters);
  anchor.onclick = (event) => {
    if (event.ctrlKey || event.metaKey || event.shiftKey) return;
    event.preventDefault();
    go(parameters);
  };
  return anchor;
}

export const link = (classes: Classes, parameters: Parameters, ...children: Child[]): HTMLAnchorElement =>
  leadTo(element(`a${classes}`, {}, ...children), parameters);
