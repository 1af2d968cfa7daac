import { Readable } from 'node:stream';
import type { Post } from '../post.js';
import { ReadReport } from './read-report.js';
import type { ReaderSettings } from './settings.js';

/** Reads a file's content, given in pieces so small that they split characters and line ends. */
export async function readContent(
  name: string,
  content: string | Buffer,
  settings: ReaderSettings = {},
): Promise<{ posts: Post[]; texts: string[]; messages: string[] }> {
  const whole = Buffer.from(content);
  const pieces = Array.from({ length: Math.ceil(whole.length / 31) }, (_, at) =>
    whole.subarray(31 * at, 31 * at + 31),
  );
  const messages: string[] = [];
  const report = new ReadReport((message) => messages.push(message));
  const posts: Post[] = [];
  for await (const { post } of report.read([{ name, bytes: Readable.from(pieces) }], settings))
    posts.push(post);
  report.finish();
  return { posts, messages, texts: posts.map(({ text }) => text) };
}

export function csvOf(records: Record<string, unknown>[]): string {
  const rows = [Object.keys(records[0]), ...records.map((record) => Object.values(record))];
  return rows.map((row) => row.map((cell) => `"${String(cell).replaceAll('"', '""')}"`).join()).join('\r\n');
}
