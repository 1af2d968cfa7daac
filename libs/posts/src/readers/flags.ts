import { isFields } from '../fields.js';
import { type Columns, listed } from '../records/columns.js';
import { type Entry, FlagError } from './entry.js';

/** A JSON object may leave out a key that others have. */
const MOST_HELD = 1000;

/** Holds back a file's first records until each flag has found its column, so that a mistyped one costs nothing. */
export async function* withFlagsChecked(
  entries: AsyncIterable<Entry>,
  columns: Columns,
): AsyncGenerator<Entry> {
  let missing = columns.flags();
  const held: Entry[] = [];
  let names: string[] | undefined;
  for await (const entry of entries) {
    if (missing.length === 0) {
      yield entry;
      continue;
    }
    if ('value' in entry && isFields(entry.value)) {
      const { values } = columns.match(entry.value);
      missing = missing.filter(({ name }) => !values.get(name));
      names ??= entry.names ?? Object.keys(entry.value);
    }
    if (held.push(entry) >= MOST_HELD && missing.length > 0) break;
    if (missing.length === 0) yield* held.splice(0);
  }
  if (missing.length > 0 && (names || held.length >= MOST_HELD))
    throw new FlagError(`${missing[0].flag} names no column (the columns are ${listed(names ?? [])})`);
  yield* held;
}
