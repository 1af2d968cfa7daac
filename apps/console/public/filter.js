/* global dispatchEvent, history, location, PopStateEvent, URLSearchParams */

const NAMES = ['q', 'hashtag', 'from', 'to', 'fingerprint'];

/** The address is the only place where the search is kept. */
export function currentFilter() {
  const parameters = [...new URLSearchParams(location.search)];
  return Object.fromEntries(parameters.filter(([name, value]) => NAMES.includes(name) && value));
}

/** Goes to another search, by the same event as the browser's Back button. */
export function setFilter(filter) {
  const parameters = new URLSearchParams(location.search);
  for (const name of NAMES) {
    if (filter[name]?.trim()) parameters.set(name, filter[name].trim());
    else parameters.delete(name);
  }
  history.pushState(null, '', parameters.size > 0 ? `?${parameters}` : location.pathname);
  dispatchEvent(new PopStateEvent('popstate'));
}

export const narrowFilter = (change) => setFilter({ ...currentFilter(), ...change });
