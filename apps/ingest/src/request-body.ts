import { BadRequestException, PayloadTooLargeException } from '@nestjs/common';
import { MAX_REQUEST_POSTS, type Receipt } from '#contracts';
import { acceptPost, parseJson, type Post, PostError } from '#posts';

/** A value of the body, or why its line could not be parsed. */
type Entry = { value?: unknown; fault?: string; line?: number };

const utf8 = new TextDecoder('utf-8', { fatal: true });

function entryOf(text: string): Entry {
  try {
    return { value: parseJson(text) };
  } catch (error) {
    return { fault: `not JSON: ${(error as Error).message}` };
  }
}

function limited<Item>(items: Item[]): Item[] {
  if (items.length <= MAX_REQUEST_POSTS) return items;
  const limit = MAX_REQUEST_POSTS.toLocaleString('en');
  throw new PayloadTooLargeException(
    `the request has more than the limit of ${limit} posts: send it in parts`,
  );
}

function entriesOf(text: string, declaredNdjson: boolean): Entry[] {
  if (!declaredNdjson) {
    const { value, fault } = entryOf(text);
    if (!fault) return limited<unknown>(Array.isArray(value) ? value : [value]).map((value) => ({ value }));
    // curl sends a file of JSON Lines with no such content type.
    if (entryOf(text.trimStart().split('\n', 1)[0]).fault)
      throw new BadRequestException(`the body is ${fault}`);
  }
  const lines = text.split('\n').flatMap((json, index) => (json.trim() ? [{ json, line: index + 1 }] : []));
  return limited(lines).map(({ json, line }) => ({ ...entryOf(json), line }));
}

function textOf(body: Buffer | undefined): string {
  if (!body?.length)
    throw new BadRequestException('the body is empty: send a post, an array of posts or NDJSON');
  try {
    return utf8.decode(body);
  } catch {
    throw new BadRequestException('the body is not UTF-8: convert it, or use `zhaiyao import --encoding`');
  }
}

/** Sorts one post, an array or NDJSON into the posts to accept and the remarks for the sender. */
export function readRequestBody(
  body: Buffer | undefined,
  { ndjson, source }: { ndjson: boolean; source?: string },
): { posts: Post[]; receipt: Receipt } {
  const posts: Post[] = [];
  const receipt: Receipt = { accepted: 0, rejected: [], warnings: [] };
  for (const [index, { value, fault, line }] of entriesOf(textOf(body), ndjson).entries()) {
    try {
      if (fault) throw new PostError(fault);
      const { post, warnings } = acceptPost(value, { source });
      receipt.accepted = posts.push(post);
      receipt.warnings.push(...warnings.map((reason) => ({ index, line, reason })));
    } catch (error) {
      if (!(error instanceof PostError)) throw error;
      receipt.rejected.push({ index, line, reason: error.message });
    }
  }
  return { posts, receipt };
}
