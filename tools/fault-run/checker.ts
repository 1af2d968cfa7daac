import { createHash } from 'node:crypto';
import type { Outcome } from './outcome.js';

/** What was sent, written down by the sender. The checker shares no code with the product. */
export interface Ledger {
  /** For each post that must have one row, its texts in the order in which they were accepted. */
  posts: Map<string, string[]>;
  /** The posts whose deletion was acknowledged. */
  deleted: Set<string>;
  /** The posts that the watch matches, each a story of its own. */
  watched: string[];
  /** The messages that cannot be stored, each of which must have one dead letter. */
  unstorable: string[];
}

const opening = (message: string): string => JSON.stringify(message.slice(0, 80));
const keyHash = (id: string): string => createHash('sha256').update(`default\n${id}`).digest('hex');

function* inRows({ posts, deleted }: Ledger, { rows }: Outcome): Generator<string> {
  const seen = new Set<string>();
  for (const { post_id: id, text, summary } of rows) {
    const texts = posts.get(id);
    if (seen.has(id)) yield `stored twice: ${id}`;
    else if (!texts) yield `${deleted.has(id) ? 'back from deletion' : 'should not be stored'}: ${id}`;
    else if (text !== texts.at(-1)) yield `${texts.includes(text) ? 'stale' : 'wrong'} text: ${id}`;
    else if (!summary) yield `no summary: ${id}`;
    seen.add(id);
  }
  for (const id of posts.keys()) if (!seen.has(id)) yield `lost: ${id}`;
}

function* inRevisions({ posts }: Ledger, { revisions }: Outcome): Generator<string> {
  const unmatched = new Set(
    [...posts].flatMap(([id, texts]) => texts.slice(0, -1).map((text) => `${id} ${text}`)),
  );
  for (const { post_id: id, text, summary } of revisions) {
    if (!unmatched.delete(`${id} ${text}`)) yield `should not be an earlier text: ${id}`;
    else if (!summary) yield `earlier text without a summary: ${id}`;
  }
  for (const revision of unmatched) yield `earlier text lost: ${revision.split(' ')[0]}`;
}

function* inDeletions({ deleted }: Ledger, { deletions }: Outcome): Generator<string> {
  const unmatched = new Set(deletions.map(({ key_hash }) => key_hash));
  for (const id of deleted) if (!unmatched.delete(keyHash(id))) yield `deletion not listed: ${id}`;
  for (const hash of unmatched) yield `deleted unasked: ${hash}`;
}

function* inDeadLetters({ unstorable }: Ledger, { deadLetters }: Outcome): Generator<string> {
  const unmatched = unstorable.map(opening);
  for (const { payload, offset } of deadLetters) {
    const letter = opening(payload);
    if (!unmatched.includes(letter)) yield `dead letter for a good post, or a second one: ${letter}`;
    else if (offset === null) yield `dead letter without its offset: ${letter}`;
    if (unmatched.includes(letter)) unmatched.splice(unmatched.indexOf(letter), 1);
  }
  for (const message of unmatched) yield `no dead letter: ${message}`;
}

/** A consumer that keeps the last message of each key must end with the view. */
function* inTopic({ rows, topic }: Outcome): Generator<string> {
  if (!topic) return;
  const last = new Map(topic.map(({ key, value }) => [key, value]));
  for (const { post_id: id, seq, text, summary } of rows) {
    const message = last.get(`default/${id}`);
    if (!message) yield `not on the topic: ${id}`;
    else if (message.seq !== seq || message.text !== text || message.summary !== summary)
      yield `stale on the topic: ${id}`;
  }
  const keys = new Set(rows.map(({ post_id }) => `default/${post_id}`));
  for (const [key, message] of last) if (message && !keys.has(key)) yield `only on the topic: ${key}`;
}

/** An alert may come again, but only under its first id, by which a receiver knows it. */
function* inAlerts({ watched }: Ledger, { alerts }: Outcome): Generator<string> {
  const firstIds = new Map<string, string>();
  for (const { id: messageId, items } of alerts) {
    for (const { post_id: id } of items) {
      if (!watched.includes(id)) yield `alert for a post that is not watched: ${id}`;
      else if ((firstIds.get(id) ?? messageId) !== messageId) yield `alert repeated under another id: ${id}`;
      else firstIds.set(id, messageId);
    }
  }
  for (const id of watched) if (!firstIds.has(id)) yield `alert lost: ${id}`;
}

/** Every way in which the outcome breaks the promise; none when it is kept. */
export function findViolations(ledger: Ledger, outcome: Outcome): string[] {
  return [
    ...inRows(ledger, outcome),
    ...inRevisions(ledger, outcome),
    ...inDeletions(ledger, outcome),
    ...inDeadLetters(ledger, outcome),
    ...inTopic(outcome),
    ...inAlerts(ledger, outcome),
  ];
}
