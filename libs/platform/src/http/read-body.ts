import { on } from 'node:events';
import type { IncomingMessage } from 'node:http';
import type { Readable, Transform } from 'node:stream';
import { createBrotliDecompress, createGunzip, createInflate } from 'node:zlib';
import {
  BadRequestException,
  HttpException,
  PayloadTooLargeException,
  RequestTimeoutException,
  UnsupportedMediaTypeException,
} from '@nestjs/common';
import { MAX_REQUEST_BYTES } from '#contracts';
import { TOO_LARGE } from './access.js';
import type { Upload, UploadBudget } from './upload-budget.js';

export const STALL_SECONDS = 15;
const STALL_BYTES = 1024;
/** What a Buffer costs beside its bytes, which is all that counts for a body sent a byte at a time. */
const CHUNK_OVERHEAD_BYTES = 256;
const DECOMPRESSORS = new Map<string, (options: { chunkSize: number }) => Transform>([
  ['gzip', createGunzip],
  ['deflate', createInflate],
  ['br', createBrotliDecompress],
]);
const utf8 = new TextDecoder('utf-8', { fatal: true });

async function collect(stream: Readable, upload: Upload, budget: UploadBudget): Promise<Buffer> {
  const chunks: Buffer[] = [];
  let length = 0;
  let checked = 0;
  const watch = setInterval(() => {
    if (length - checked < STALL_BYTES)
      upload.abort(new RequestTimeoutException(`less than 1 kB of the body came in ${STALL_SECONDS} s`));
    checked = length;
  }, STALL_SECONDS * 1000);
  try {
    // Leaving the stream's own iterator would close the connection before the refusal is sent.
    const events = on(stream, 'data', { signal: upload.signal, close: ['end'] }) as AsyncIterable<[Buffer]>;
    for await (const [chunk] of events) {
      length += chunk.length;
      if (length > MAX_REQUEST_BYTES) throw new PayloadTooLargeException(TOO_LARGE);
      budget.hold(upload, chunk.length + CHUNK_OVERHEAD_BYTES);
      chunks.push(chunk);
    }
    return Buffer.concat(chunks);
  } catch (error) {
    upload.signal.throwIfAborted();
    if (error instanceof HttpException) throw error;
    throw new BadRequestException(`the body cannot be read: ${(error as Error).message}`);
  } finally {
    clearInterval(watch);
  }
}

async function bytesOf(request: IncomingMessage, upload: Upload, budget: UploadBudget): Promise<Buffer> {
  const encoding = request.headers['content-encoding']?.toLowerCase() || 'identity';
  if (encoding === 'identity') return collect(request, upload, budget);
  const create = DECOMPRESSORS.get(encoding);
  if (!create) throw new UnsupportedMediaTypeException(`the body is in ${encoding}: use gzip, deflate or br`);
  // Whole, before any is inflated: a stalled upload then holds only what it has sent.
  const compressed = await collect(request, upload, budget);
  const decompressor = create({ chunkSize: 256 * 1024 }).end(compressed);
  return collect(decompressor, upload, budget).finally(() => decompressor.on('error', () => {}).destroy());
}

/** A request's body, within the limits on its size, its pace and the memory of all bodies. */
export async function readBody(
  request: IncomingMessage,
  upload: Upload,
  budget: UploadBudget,
): Promise<Buffer> {
  const bytes = await bytesOf(request, upload, budget);
  upload.signal.throwIfAborted();
  budget.finish(upload);
  return bytes;
}

export function textOf(bytes: Buffer): string {
  try {
    return utf8.decode(bytes);
  } catch {
    throw new BadRequestException('the body is not UTF-8: convert it, or use `zhaiyao import --encoding`');
  }
}
