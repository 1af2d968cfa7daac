// One key, two texts. A sending is applied more than once, and not always in order: applying it again changes nothing.
import { createHash } from 'node:crypto';
import type { Post } from '#contracts';
import { compareCrawls, updateFacts } from './facts.js';
import { absoluteDate, areDifferentPosts, isCutOff } from './likeness.js';
import type { KnownText, PostHistory, Sending } from './types.js';

export type Change = 'new' | 'revised' | 'unchanged';

const textsOf = ({ present, earlier }: PostHistory): KnownText[] => [present, ...earlier];
const knownText = (history: PostHistory, { text }: Post): KnownText | undefined =>
  textsOf(history).find((known) => known.text === text);
const presentSince = ({ present, settledAt }: PostHistory): number => Math.max(present.firstAt, settledAt);

export function beginHistory(sending: Sending): PostHistory {
  const { post, acceptedAt } = sending;
  const history: PostHistory = {
    createdAt: acceptedAt,
    present: { text: post.text, firstAt: acceptedAt, crawledAt: post.crawled_at },
    earlier: [],
    settledAt: 0,
    facts: { author: null, url: null, created_at: null, from_file: post.from_file },
  };
  updateFacts(history, sending);
  return history;
}

/** Whether a sending only shares its key with this post. */
export function isAnotherPost(history: PostHistory, post: Post): boolean {
  return !knownText(history, post) && areDifferentPosts(history.facts, post);
}

/** The id of a post whose own is taken. Stored keys depend on this, so it must never change. */
export function idApart(post: Post): string {
  const content = JSON.stringify([post.id, post.text, post.author, absoluteDate(post)]);
  return createHash('sha256').update(content).digest('hex').slice(0, 24);
}

function makePresent(history: PostHistory, text: KnownText, { post, acceptedAt }: Sending): void {
  const isInOrder = text.firstAt === acceptedAt && acceptedAt >= presentSince(history);
  if (!isInOrder) history.settledAt = Math.max(acceptedAt, presentSince(history));
  history.earlier = [...history.earlier.filter((other) => other !== text), history.present];
  history.present = Object.assign(text, { revisedAt: acceptedAt });
  history.facts.from_file = post.from_file;
}

function addText(history: PostHistory, sending: Sending): void {
  const { post, acceptedAt } = sending;
  const { present } = history;
  // Two texts can differ in their marks alone. The one that the post has then stays.
  if (textsOf(history).some(({ text }) => isCutOff(post.text, text))) return;
  const text: KnownText = { text: post.text, firstAt: acceptedAt, crawledAt: post.crawled_at };
  const crawls = compareCrawls(post.crawled_at, present.crawledAt);
  const isLater = crawls === 0 ? acceptedAt >= presentSince(history) : crawls > 0;
  if (isLater || isCutOff(present.text, post.text)) makePresent(history, text, sending);
  else history.earlier.push(text);
}

function repeatText(history: PostHistory, text: KnownText, sending: Sending): void {
  const { post, acceptedAt } = sending;
  const { present } = history;
  const isNewCrawl =
    !!post.crawled_at && (!text.crawledAt || compareCrawls(post.crawled_at, text.crawledAt) > 0);
  if (isNewCrawl) text.crawledAt = post.crawled_at;
  text.firstAt = Math.min(text.firstAt, acceptedAt);
  if (text === present || isCutOff(text.text, present.text)) return;
  const crawls = compareCrawls(post.crawled_at, present.crawledAt);
  // A text's first sending can turn out to be the later, once an earlier one of the present text is known.
  const wasOvertaken = acceptedAt === text.firstAt && acceptedAt > presentSince(history);
  if (crawls === 0 ? wasOvertaken : crawls > 0 && isNewCrawl) makePresent(history, text, sending);
}

/** Changes a post's history by another sending of that post. */
export function applySending(history: PostHistory, sending: Sending): void {
  const known = knownText(history, sending.post);
  if (known) repeatText(history, known, sending);
  else addText(history, sending);
  updateFacts(history, sending);
}

/** What a sending did, whichever process applied it first. */
export function changeBy(history: PostHistory, { post, acceptedAt }: Sending): Change {
  if (acceptedAt === history.createdAt) return 'new';
  return acceptedAt === knownText(history, post)?.revisedAt ? 'revised' : 'unchanged';
}
