import { pipeline } from 'node:stream';
import { createGunzip } from 'node:zlib';
import { decoderFor } from '../decoder.js';
import { FileError, MAX_RECORD_LENGTH } from './entry.js';

/** Reads ahead until `isEnough`, and gives what it read beside the whole stream. */
export async function peek<Chunk>(
  stream: AsyncIterable<Chunk>,
  isEnough: (head: Chunk[]) => boolean,
): Promise<{ head: Chunk[]; whole: AsyncIterable<Chunk> }> {
  const rest = stream[Symbol.asyncIterator]();
  const head: Chunk[] = [];
  while (!isEnough(head)) {
    const next = await rest.next();
    if (next.done) break;
    head.push(next.value);
  }
  async function* whole(): AsyncGenerator<Chunk> {
    try {
      yield* head;
      yield* { [Symbol.asyncIterator]: () => rest };
    } finally {
      await rest.return?.();
    }
  }
  return { head, whole: whole() };
}

/** The first four bytes, in hex, beside the whole stream. */
export async function magicOf(
  bytes: AsyncIterable<Buffer>,
): Promise<{ magic: string; whole: AsyncIterable<Buffer> }> {
  const { head, whole } = await peek(bytes, (chunks) => Buffer.concat(chunks).length >= 4);
  return { magic: Buffer.concat(head).toString('hex', 0, 4), whole };
}

export async function* gunzipped(bytes: AsyncIterable<Buffer>): AsyncGenerator<Buffer> {
  const { magic, whole } = await magicOf(bytes);
  try {
    yield* magic.startsWith('1f8b') ? pipeline(whole, createGunzip(), () => {}) : whole;
  } catch (error) {
    const { code, message } = error as NodeJS.ErrnoException;
    throw code?.startsWith('Z_') ? new FileError(`the gzip data is damaged: ${message}`) : error;
  }
}

export async function* textOf(bytes: AsyncIterable<Buffer>, encoding: string): AsyncGenerator<string> {
  const decoder = decoderFor(encoding, { fatal: true });
  try {
    for await (const chunk of bytes) yield decoder.decode(chunk, { stream: true });
    yield decoder.decode();
  } catch (error) {
    if ((error as NodeJS.ErrnoException).code !== 'ERR_ENCODING_INVALID_ENCODED_DATA') throw error;
    const other = decoder.encoding === 'utf-8' ? 'gbk' : 'utf-8';
    throw new FileError(
      `this is not ${encoding} text: name its encoding, as in --encoding ${other} or --encoding utf-16le`,
    );
  }
}

export async function* withoutStart(text: AsyncIterable<string>, length: number): AsyncGenerator<string> {
  let left = length;
  for await (const chunk of text) {
    if (chunk.length > left) yield chunk.slice(left);
    left = Math.max(0, left - chunk.length);
  }
}

export async function* linesOf(text: AsyncIterable<string>): AsyncGenerator<{ line: string; place: string }> {
  let count = 0;
  let unfinished = '';
  let afterReturn = false;
  for await (const chunk of text) {
    const lines = (afterReturn ? chunk.replace(/^\n/, '') : chunk).split(/\r?\n|\r/);
    afterReturn = chunk.endsWith('\r');
    lines[0] = unfinished + lines[0];
    unfinished = lines.pop() ?? '';
    // Past the limit only a line's start is kept, which is then refused as too long or as broken.
    if (unfinished.length > MAX_RECORD_LENGTH) unfinished = unfinished.slice(0, MAX_RECORD_LENGTH / 2);
    for (const line of lines) yield { line, place: `line ${++count}` };
  }
  if (unfinished) yield { line: unfinished, place: `line ${++count}` };
}
