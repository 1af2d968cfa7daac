import { isFields } from '../fields.js';
import type { Columns } from './columns.js';

/** The keys under which the crawlers, APIs and archives keep their posts. */
export const WRAPPERS =
  'weibo statuses data cards card_group mblog list posts items results orderedItems'.split(' ');
export const DEEPEST_WRAPPER = 12;

/** The records in a value. The crawlers of one account name its `user` once, beside the list. */
export function* recordsIn(value: unknown, columns: Columns, user?: unknown, depth = 0): Generator<unknown> {
  if (depth < DEEPEST_WRAPPER && Array.isArray(value)) {
    for (const item of value) yield* recordsIn(item, columns, user, depth + 1);
    return;
  }
  if (!isFields(value)) {
    yield value;
    return;
  }
  const wrapped = WRAPPERS.map((key) => value[key]).filter((inner) => inner && typeof inner === 'object');
  if (wrapped.length > 0 && !columns.match(value).has('text')) {
    yield* recordsIn(wrapped, columns, value.user ?? user, depth + 1);
  } else if (!('card_type' in value)) {
    yield user ? { user, ...value } : value;
  }
}
