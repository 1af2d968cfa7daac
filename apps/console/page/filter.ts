const NAMES = ['q', 'hashtag', 'from', 'to', 'fingerprint'] as const;
export type Filter = Partial<Record<(typeof NAMES)[number], string>>;

/** The address is the only place where the search is kept. */
export function currentFilter(): Filter {
  const parameters = [...new URLSearchParams(location.search)];
  return Object.fromEntries(
    parameters.filter(([name, value]) => NAMES.some((known) => known === name) && value),
  );
}

/** Goes to another search, by the same event as the browser's Back button. */
export function setFilter(filter: Filter): void {
  const parameters = new URLSearchParams(location.search);
  for (const name of NAMES) {
    const value = filter[name]?.trim();
    if (value) parameters.set(name, value);
    else parameters.delete(name);
  }
  history.pushState(null, '', parameters.size > 0 ? `?${parameters}` : location.pathname);
  dispatchEvent(new PopStateEvent('popstate'));
}

export const narrowFilter = (change: Filter): void => setFilter({ ...currentFilter(), ...change });
