import { presentStory } from '../stories/present-story.js';
import { all, inRange, opaque } from './conditions.js';
import type { Filter, TimelinePosition } from './filter.js';
import { canNarrow, narrowing } from './narrowing.js';
import type { Parameters } from './parameters.js';
import { periodsOver } from './periods.js';

/** The rows of a filter's period that are older than `cursor`, and no older than `since`. */
export interface Stretch extends Filter {
  cursor?: TimelinePosition;
  since?: TimelinePosition;
}

/** Newest rows, named `s`, among which are all that match. */
export interface Source {
  /** FROM and WHERE clauses. */
  rows: string;
  /** A row's place in the timeline. */
  time: string;
  seq: string;
}

function within(stretch: Stretch, table: string, seq: string, parameters: Parameters): string[] {
  const compared = (operator: string, position?: TimelinePosition): string[] => {
    if (!position) return [];
    const time = parameters.add(position.time, 'timestamptz');
    return [
      `${table}.timeline_at ${operator[0]}= ${time}`,
      `(${table}.timeline_at, ${seq}) ${operator} (${time}, ${parameters.add(position.seq, 'bigint')})`,
    ];
  };
  return [
    ...inRange(stretch, table, parameters),
    ...compared('<', stretch.cursor),
    ...compared('>=', stretch.since),
  ];
}

// OFFSET 0 keeps the join a loop of look-ups.
const rowWith = (key: string): string =>
  `lateral (select * from zhaiyao_private.summaries where ${key} and newest offset 0) s`;

/** The narrowest index that gives the rows in the timeline's order. */
export function orderedSource(stretch: Stretch, parameters: Parameters): Source {
  const { fingerprint, story_id: story, hashtag } = stretch;
  const source = (from: string, table: string, seq: string, condition: string): Source => ({
    rows: `from ${from} where ${all([condition, ...within(stretch, table, seq, parameters)])}`,
    time: `${table}.timeline_at`,
    seq,
  });
  if (fingerprint || !(story ?? hashtag)) {
    const copies = fingerprint ? ` and s.fingerprint = ${parameters.add(fingerprint, 'text')}` : '';
    return source('zhaiyao_private.summaries s', 's', 's.seq', `s.newest${copies}`);
  }
  if (story) {
    const from = `zhaiyao_private.story_posts m, ${rowWith('(source, post_id) = (m.source, m.post_id)')}`;
    return source(from, 'm', 's.seq', `m.story_id = ${presentStory(parameters.add(story, 'integer'))}`);
  }
  const from = `zhaiyao_private.hashtags h, ${rowWith('seq = h.seq')}`;
  return source(from, 'h', 'h.seq', `h.hashtag = ${parameters.add(hashtag, 'text')}`);
}

/** A group of copies or a story is fewer rows than those of a word. */
export const hasIndexedSource = (filter: Filter): boolean =>
  !(filter.fingerprint ?? filter.story_id) && canNarrow(filter);

/** What the search index offers, in no order. Given `times`, in milliseconds, it looks only at the periods around them. */
export function indexedSource(stretch: Stretch, parameters: Parameters, times?: [number, number]): Source {
  const periods = times && parameters.add(periodsOver(...times), 'bigint[]');
  const conditions = [
    's.newest',
    narrowing(stretch, parameters),
    ...(periods ? [`zhaiyao_private.periods(s.timeline_at) && ${periods}`] : []),
    ...opaque(within(stretch, 's', 's.seq', parameters)),
  ];
  return {
    rows: `from zhaiyao_private.summaries s where ${all(conditions)}`,
    time: 's.timeline_at',
    seq: 's.seq',
  };
}
