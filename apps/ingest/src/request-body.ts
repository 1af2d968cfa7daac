import { setImmediate } from 'node:timers/promises';
import { BadRequestException, PayloadTooLargeException } from '@nestjs/common';
import { MAX_REQUEST_POSTS, type Receipt } from '#contracts';
import { jsonFault } from '#platform';
import { acceptPost, endOfValue, JsonLimitError, parseJson, type Post, PostError } from '#posts';

/** How long a large request may keep the event loop from the others. */
const TURN_MS = 10;

/** One post as JSON, not yet parsed. Only NDJSON has lines. */
interface Entry {
  json: string;
  line?: number;
}

function* linesOf(text: string): Generator<Entry> {
  let line = 1;
  let at = 0;
  for (const { 0: json, index } of text.matchAll(/\S[^\n]*/g)) {
    for (; at < index; at++) if (text[at] === '\n') line++;
    at += json.length;
    yield { json, line };
  }
}

function* itemsOf(array: string): Generator<Entry> {
  if (/^\[\s*]$/.test(array)) return;
  let end = 0;
  for (let index = 0; index === 0 || array[end] === ','; index++) {
    const start = end + 1;
    try {
      end = endOfValue(array, start);
    } catch (error) {
      throw jsonFault(error, `the post at index ${index}`);
    }
    yield { json: array.slice(start, end) };
  }
  if (array.slice(end) !== ']')
    throw new BadRequestException('the body is not JSON: its array is not closed, or has text after it');
}

/** curl sends a file of JSON Lines with no such content type. */
function looksLikeLines(trimmed: string): boolean {
  const end = trimmed.indexOf('\n');
  if (end < 0) return false;
  try {
    parseJson(trimmed.slice(0, end));
    return true;
  } catch {
    return false;
  }
}

function entriesOf(text: string, ndjson: boolean): Entry[] {
  const trimmed = text.trim();
  if (!trimmed) throw new BadRequestException('the body is empty: send a post, an array of posts or NDJSON');
  const isLines = ndjson || looksLikeLines(trimmed);
  if (!isLines && !trimmed.startsWith('[')) return [{ json: trimmed }];
  const entries: Entry[] = [];
  for (const entry of isLines ? linesOf(text) : itemsOf(trimmed)) {
    if (entries.push(entry) <= MAX_REQUEST_POSTS) continue;
    const limit = MAX_REQUEST_POSTS.toLocaleString('en');
    throw new PayloadTooLargeException(
      `the request has more than the limit of ${limit} posts: send it in parts`,
    );
  }
  return entries;
}

/** A broken line costs only its own post, while a broken document is refused whole. */
function valueAt(entries: Entry[], index: number): unknown {
  const { json, line } = entries[index];
  const isAlone = entries.length === 1;
  try {
    return parseJson(json);
  } catch (error) {
    const isPastLimit = error instanceof JsonLimitError;
    if (!line || (isAlone && isPastLimit))
      throw jsonFault(error, isAlone ? undefined : `the post at index ${index}`);
    throw new PostError(`${isPastLimit ? '' : 'not JSON: '}${(error as Error).message}`);
  }
}

/** Sorts one post, an array or NDJSON into the posts to accept and the remarks for the sender, a post at a time. */
export async function readRequestBody(
  text: string,
  { ndjson, source }: { ndjson: boolean; source?: string },
): Promise<{ posts: Post[]; receipt: Pick<Receipt, 'accepted' | 'rejected' | 'warnings'> }> {
  const posts: Post[] = [];
  const receipt: Pick<Receipt, 'accepted' | 'rejected' | 'warnings'> = {
    accepted: 0,
    rejected: [],
    warnings: [],
  };
  let turnEnd = performance.now() + TURN_MS;
  const entries = entriesOf(text, ndjson);
  for (const [index, { line }] of entries.entries()) {
    if (performance.now() > turnEnd) {
      await setImmediate();
      turnEnd = performance.now() + TURN_MS;
    }
    try {
      const { post, warnings } = acceptPost(valueAt(entries, index), { source });
      receipt.accepted = posts.push(post);
      receipt.warnings.push(...warnings.map((reason) => ({ index, line, reason })));
    } catch (error) {
      if (!(error instanceof PostError)) throw error;
      receipt.rejected.push({ index, line, reason: error.message });
    }
  }
  return { posts, receipt };
}
