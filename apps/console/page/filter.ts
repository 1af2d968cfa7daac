const NAMES = ['q', 'hashtag', 'from', 'to', 'fingerprint', 'kind', 'exclude_kind', 'tone'] as const;
const LISTS = ['kind', 'exclude_kind', 'tone'];
export type Filter = Partial<Record<(typeof NAMES)[number], string>>;

/** What the page's switch leaves out. */
export const NOISE = 'advert,chatter';

/** The address is the only place where the search is kept. */
export function currentFilter(): Filter {
  const parameters = new URLSearchParams(location.search);
  const filter: Filter = {};
  for (const name of NAMES) {
    const values = parameters.getAll(name).filter(Boolean);
    if (values.length > 0) filter[name] = LISTS.includes(name) ? values.join() : values.at(-1);
  }
  return filter;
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

/** Starts another search, and leaves the switch as it is. */
export const searchFor = (filter: Filter): void =>
  setFilter({ exclude_kind: currentFilter().exclude_kind, ...filter });

export const narrowFilter = (change: Filter): void => setFilter({ ...currentFilter(), ...change });
