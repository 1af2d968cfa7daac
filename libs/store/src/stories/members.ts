import { encodeVector, hash, isMinor, type NewPost, type traitsOf, type Vector } from '#stories';
import type { FollowedRow } from '../follower.repository.js';

type Traits = ReturnType<typeof traitsOf>;

export interface MemberPost extends NewPost {
  row: FollowedRow;
}

/** A post as its story knows it. */
export interface Member {
  story: number;
  time: number;
  copyHash: number;
  denial: boolean;
  vector: Vector;
}

export interface Amendment {
  row: FollowedRow;
  traits: Traits;
  /** Given if its text has changed. */
  revised?: { post: NewPost; vector: Vector };
}

/** The columns of story_posts that follow a summary's row. */
export function factsOf(row: FollowedRow, { voice, denial, merit }: Traits): Record<string, unknown> {
  const { source, post_id, timeline_at, kind, tone, reposts, comments, likes } = row;
  const derived = { voice, denial, merit, minor: isMinor(row), copy_hash: hash(row.fingerprint) };
  return { source, post_id, timeline_at, kind, tone, reposts, comments, likes, ...derived };
}

/** Those that follow its text. */
export function termColumnsOf({ inTitle, places, keys }: NewPost, vector: Vector): Record<string, unknown> {
  return { in_title: inTitle, places, keys, vector: `\\x${encodeVector(vector).toString('hex')}` };
}
