import { searchTerms } from '../search-terms.js';
import { presentStory, storyOfRow } from '../stories/present-story.js';
import type { Filter } from './filter.js';
import type { Parameters } from './parameters.js';
import { queryTest } from './query-conditions.js';

const termsOf = ({ q = [] }: Filter): number[] => searchTerms(q.join(' '));
export const all = (conditions: string[]): string => conditions.join(' and ') || 'true';

/** The filter's range, on any table with a timeline_at. */
export function inRange({ from, to }: Filter, table: string, parameters: Parameters): string[] {
  const conditions: string[] = [];
  if (from) conditions.push(`${table}.timeline_at >= ${parameters.add(from, 'timestamptz')}`);
  if (to) conditions.push(`${table}.timeline_at < ${parameters.add(to, 'timestamptz')}`);
  return conditions;
}

/** The rest of the filter, as tests of one row, cheapest first. strpos has no wildcards: % is text. */
export function rowTests(filter: Filter, row: string, parameters: Parameters): string[] {
  const { q = [], query, hashtag, fingerprint, kind, exclude_kind: excluded, tone } = filter;
  const tests: string[] = [];
  if (kind) tests.push(`${row}.kind = any (${parameters.add(kind, 'text[]')})`);
  if (excluded) tests.push(`(${row}.kind = any (${parameters.add(excluded, 'text[]')})) is not true`);
  if (tone) tests.push(`${row}.tone = any (${parameters.add(tone, 'text[]')})`);
  if (fingerprint) tests.push(`${row}.fingerprint = ${parameters.add(fingerprint, 'text')}`);
  if (hashtag) tests.push(`${parameters.add(hashtag, 'text')} = any (${row}.hashtags)`);
  if (filter.story_id)
    tests.push(`${storyOfRow(row)} = ${presentStory(parameters.add(filter.story_id, 'integer'))}`);
  if (q.length > 0) tests.push(`${row}.terms @> ${parameters.add(termsOf(filter), 'integer[]')}`);
  for (const word of q) {
    tests.push(
      `strpos(lower(concat_ws(' ', ${row}.text, ${row}.summary, ${row}.title)), lower(${parameters.add(word, 'text')})) > 0`,
    );
  }
  if (query) tests.push(queryTest(query, row, parameters));
  return tests;
}

/** The planner cannot estimate these tests. Inside a CASE they run in order, and do not sway its choice of index. */
export const opaque = (tests: string[]): string[] =>
  tests.length > 0 ? [`case when ${all(tests)} then true else false end`] : [];
