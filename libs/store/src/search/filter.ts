import type { Query } from './query.js';

/** Which posts a read is about. Every part that is given must match. */
export interface Filter {
  q?: string[];
  query?: Query;
  hashtag?: string;
  from?: Date;
  to?: Date;
  fingerprint?: string;
  story_id?: number;
  kind?: string[];
  exclude_kind?: string[];
  tone?: string[];
}

export const isEmpty = (filter: Filter): boolean => Object.values(filter).every((part) => part === undefined);

/** A place in the timeline. */
export interface TimelinePosition {
  time: Date;
  seq: string;
}

export interface Search extends Filter {
  /** Gives only the newest of the posts that have the same cleaned text. */
  collapse?: boolean;
  /** Counts all of a post's copies, however many there are. */
  allCopies?: boolean;
  cursor?: TimelinePosition;
  limit: number;
}
