import type { Read } from '../cancellable.js';
import { all, opaque, rowTests } from './conditions.js';
import type { Filter, TimelinePosition } from './filter.js';
import { findNewest, timesOf } from './finder.js';
import { Parameters } from './parameters.js';
import { hasIndexedSource, indexedSource, orderedSource } from './sources.js';

export const MOST_COUNTED_POSTS = 100_000;
const LEAST_COUNTED_POSTS = 2000;

export interface CountedPosts {
  /** A query for at most MOST_COUNTED_POSTS rows, named `s`. */
  sql: string;
  /** Whether older posts may match too, though the query gives fewer rows than that. */
  truncated: boolean;
}

const isOlder = (one: TimelinePosition, other: TimelinePosition): boolean =>
  (Number(one.time) - Number(other.time) || Number(one.seq) - Number(other.seq)) < 0;

/** Where a count with no start of its own begins, if it must leave out some posts. */
async function startOf(filter: Filter, read: Read): Promise<TimelinePosition | undefined> {
  const parameters = new Parameters();
  const [horizon] = await read<(TimelinePosition | undefined)[]>(
    `select timeline_at as time, seq ${orderedSource({ to: filter.to }, parameters).rows}
     order by 1 desc, 2 desc offset ${MOST_COUNTED_POSTS - 1} limit 1`,
    parameters.values,
  );
  if (!horizon) return undefined;
  const { hits, stoppedAt } = await findNewest({ ...filter, limit: LEAST_COUNTED_POSTS }, read);
  const reached = stoppedAt ?? hits.at(LEAST_COUNTED_POSTS - 1)?.position;
  return reached && (isOlder(reached, horizon) ? reached : horizon);
}

/**
 * The posts that a chart or a ranking is made of: the newest 100,000 that match. With no `from`, the table's size would
 * decide the work, so they are those among the newest 100,000 posts or, if that is more, the newest 2,000 that match.
 */
export async function countedPosts(
  columns: string,
  filter: Filter,
  parameters: Parameters,
  read: Read,
): Promise<CountedPosts> {
  const since = filter.from ? undefined : await startOf(filter, read);
  const older = since && (await findNewest({ ...filter, cursor: since, limit: 1 }, read));
  const truncated = Boolean(older && (older.hits.length > 0 || older.stoppedAt));
  const stretch = { ...filter, since };
  const tests = all(opaque(rowTests(filter, 's', parameters)));
  if (!hasIndexedSource(filter)) {
    const { rows, time, seq } = orderedSource(stretch, parameters);
    const order = `order by ${time} desc, ${seq} desc limit ${MOST_COUNTED_POSTS}`;
    return { sql: `select ${columns} ${rows} and ${tests} ${order}`, truncated };
  }
  const times =
    (since ?? filter.from ?? filter.to) &&
    (await timesOf({ ...filter, from: since?.time ?? filter.from }, read));
  const { rows } = indexedSource(stretch, parameters, times);
  return {
    sql: `with offered as materialized (select ${columns}, s.timeline_at as time, s.seq ${rows} and ${tests})
      select * from offered order by time desc, seq desc limit ${MOST_COUNTED_POSTS}`,
    truncated,
  };
}
