import { currentParameters, go } from './navigation.js';

const NAMES = [
  'query',
  'q',
  'hashtag',
  'from',
  'to',
  'fingerprint',
  'story_id',
  'kind',
  'exclude_kind',
  'tone',
] as const;
export type Filter = Partial<Record<(typeof NAMES)[number], string>>;

/** What the page's switch leaves out. */
export const NOISE = 'advert,chatter';

export function currentFilter(): Filter {
  const parameters = currentParameters();
  return Object.fromEntries(NAMES.filter((name) => parameters[name]).map((name) => [name, parameters[name]]));
}

/** The switch alone is no search. */
export const isSearch = (filter: Filter): boolean =>
  Object.keys(filter).length > (filter.exclude_kind === NOISE ? 1 : 0);

/** Searches the stories while they are shown, and otherwise the posts. */
export function setFilter(filter: Filter): void {
  const { view, period } = currentParameters();
  go({ view: view === 'stories' ? view : undefined, period, ...filter }, { anew: true });
}

export const changeFilter = (change: Filter): void => setFilter({ ...currentFilter(), ...change });

/** A word or a name as the query language takes it literally. */
export function quoted(words: string): string {
  if (/^[\p{L}\p{N}_]+$/u.test(words) && !/^(or|and|not)$/i.test(words.normalize('NFKC'))) return words;
  return /["＂“”]/.test(words) ? `「${words}」` : `"${words}"`;
}

/** A query for what matches all of these. */
export function allOf(...queries: (string | undefined)[]): string {
  const given = queries.filter((query): query is string => Boolean(query));
  const hasOr = (query: string): boolean =>
    /\bor\b/i.test(query.normalize('NFKC').replace(/\([^()]*\)/g, ' '));
  return given.map((query) => (given.length > 1 && hasOr(query) ? `(${query})` : query)).join(' ');
}

/** Adds a term to the search. Outside a list of posts, there is none to add it to. */
export function narrowBy(term: string): void {
  const { view, story } = currentParameters();
  if (story || (view && view !== 'stories' && view !== 'overview')) return setFilter({ query: term });
  const { query } = currentFilter();
  changeFilter({ query: allOf(query) === term ? query : allOf(query, term) });
}

/** A filter as one query, less what a query cannot say: its times, its group of copies and its story. */
export function asQuery({ query, q, hashtag, kind, exclude_kind: excluded, tone }: Filter): string {
  const terms = (prefix: string, values = ''): string[] =>
    values
      .split(',')
      .filter(Boolean)
      .map((value) => prefix + value.trim());
  return allOf(
    query,
    ...(q?.trim().split(/\s+/).map(quoted) ?? []),
    hashtag && `#${hashtag.replace(/^#|#$/g, '')}#`,
    terms('kind:', kind).join(' OR '),
    terms('tone:', tone).join(' OR '),
    ...terms('-kind:', excluded),
  );
}
