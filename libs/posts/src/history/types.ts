import type { Post } from '#contracts';

/** A post as one request, file, poll or message brought it. */
export interface Sending {
  post: Post;
  /** In Unix milliseconds. It is the same on each delivery of this sending, and tells it from any other. */
  acceptedAt: number;
}

export interface KnownText {
  text: string;
  /** The earliest sending of this text. */
  firstAt: number;
  /** The sending that made it the post's text, if one did. */
  revisedAt?: number;
  /** Its latest crawl. */
  crawledAt?: string;
}

export type Reach = Pick<Post, 'reposts' | 'comments' | 'likes' | 'extra'>;

/** What can change with no new summary. */
export type Facts = Pick<Post, 'author' | 'url' | 'created_at' | 'approximate_date' | 'from_file'> & Reach;

/** The sending whose reach the post has. */
export interface ReachMark {
  acceptedAt: number;
  crawledAt?: string;
  /** Hashes of the latest sendings' reach and crawl, by which a repeat is known. */
  seen: string[];
}

/** All that is known of one key. */
export interface PostHistory {
  /** The sending that began it. */
  createdAt: number;
  present: KnownText;
  earlier: KnownText[];
  /** No sending up to this one can take the present text's place by being the later. */
  settledAt: number;
  facts: Facts;
  reach?: ReachMark;
}
