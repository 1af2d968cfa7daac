import { createHash } from 'node:crypto';
import type { Post } from '#contracts';
import { absoluteDate } from './likeness.js';
import type { PostHistory, Reach, Sending } from './types.js';

const REACH_FIELDS = ['reposts', 'comments', 'likes', 'extra'] as const;
const MOST_SEEN = 64;

/** Positive when the first is the later crawl, and 0 when that cannot be told. */
export const compareCrawls = (one: string | undefined, other: string | undefined): number =>
  one && other ? Date.parse(one) - Date.parse(other) : 0;

function reachOf(post: Post): Reach {
  return Object.fromEntries(
    REACH_FIELDS.filter((name) => post[name] !== undefined).map((name) => [name, post[name]]),
  );
}

function updateReach(history: PostHistory, { post, acceptedAt }: Sending): void {
  const reach = reachOf(post);
  if (Object.keys(reach).length === 0) return;
  const last = history.reach ?? { acceptedAt: 0, seen: [] };
  const sent = JSON.stringify([reach, post.crawled_at]);
  const hash = createHash('sha256').update(sent).digest('base64').slice(0, 8);
  if (last.seen.includes(hash)) return;
  const seen = [...last.seen, hash].slice(-MOST_SEEN);
  const crawls = compareCrawls(post.crawled_at, last.crawledAt);
  if (crawls === 0 ? acceptedAt >= last.acceptedAt : crawls > 0) {
    Object.assign(history.facts, reach);
    const crawledAt = post.crawled_at ?? last.crawledAt;
    history.reach = { acceptedAt: Math.max(acceptedAt, last.acceptedAt), crawledAt, seen };
  } else {
    Object.assign(history.facts, { ...reach, ...history.facts });
    history.reach = { ...last, seen };
  }
}

/** Fills in what the post lacks, and takes the sending's reach if that is the later. */
export function updateFacts(history: PostHistory, sending: Sending): void {
  const { facts } = history;
  const { post } = sending;
  facts.author ??= post.author;
  facts.url ??= post.url;
  if (post.created_at && (!facts.created_at || (facts.approximate_date && absoluteDate(post)))) {
    facts.created_at = post.created_at;
    facts.approximate_date = post.approximate_date;
  }
  updateReach(history, sending);
}
