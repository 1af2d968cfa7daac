import { setImmediate as nextTurn, setTimeout as sleep } from 'node:timers/promises';
import { BadRequestException, ConflictException, Injectable, PayloadTooLargeException } from '@nestjs/common';
import { BusUnavailableError } from '#bus';
import { MAX_REQUEST_POSTS } from '#contracts';
import { type Intake, PostIntake } from '#pipeline';
import { messageOf } from '#platform';
import {
  type FileSource,
  type Post,
  previewFile,
  type ReaderSettings,
  ReadReport,
  replacesWholesale,
} from '#posts';
import { Database } from '#store';
import type { FilePreview, ImportEvent } from '../answers.js';

const CHUNK_BYTES = 16 * 1024;
const BATCH_POSTS = 500;
const RETRY_MS = 2000;
const MOST_RETRIES = 150;
const MOST_CHARACTERS = 40_000_000;
const MOST_REJECTED = 5000;
const TOO_MUCH =
  'the limits of an upload are 100,000 records, 5,000 of them rejected, and 40 million characters: use `zhaiyao import`';

export interface UploadedFile {
  name: string;
  content: Buffer;
  settings: ReaderSettings;
}

/** In pieces, between which the server answers others. */
function sourceOf({ name, content }: UploadedFile, signal: AbortSignal): FileSource {
  async function* pieces(): AsyncGenerator<Buffer> {
    for (let at = 0; at < content.length; at += CHUNK_BYTES) {
      await nextTurn();
      signal.throwIfAborted();
      yield content.subarray(at, at + CHUNK_BYTES);
    }
  }
  return { name, bytes: pieces() };
}

/** Imports a file that came in a request, as `zhaiyao import` would. */
@Injectable()
export class ImportService {
  constructor(
    private readonly intake: PostIntake,
    private readonly database: Database,
  ) {}

  async preview(file: UploadedFile, signal: AbortSignal): Promise<FilePreview> {
    await this.read(file, signal);
    return previewFile(sourceOf(file, signal), file.settings);
  }

  /** The file's posts, unless it cannot be read to its end or would replace other posts. Nothing is stored yet. */
  async checkedBatches(file: UploadedFile, signal: AbortSignal): Promise<Post[][]> {
    const { posts, fault } = await this.read(file, signal);
    if (fault) throw new BadRequestException(fault);
    const batches = Array.from({ length: Math.ceil(posts.length / BATCH_POSTS) }, (_, index) =>
      posts.slice(index * BATCH_POSTS, (index + 1) * BATCH_POSTS),
    );
    for (const batch of batches) {
      signal.throwIfAborted();
      if (replacesWholesale(await this.intake.preview(batch)))
        throw new ConflictException(
          "the file's ids are those of other posts, which it would replace: give it a source of its own",
        );
    }
    return batches;
  }

  async *send(batches: Post[][], signal: AbortSignal): AsyncGenerator<ImportEvent> {
    const total = batches.reduce((sum, batch) => sum + batch.length, 0);
    try {
      for (const batch of batches) {
        const { renamed, ...counts } = await this.acceptPatiently(batch, signal);
        await this.database.sync();
        const keys = batch.map(({ source, id }) => ({ source, id }));
        for (const { index, id } of renamed) keys[index].id = id;
        yield { total, keys, counts: { ...counts, renamed: renamed.length } };
      }
    } catch (error) {
      yield { error: messageOf(error) };
    }
  }

  private async acceptPatiently(batch: Post[], signal: AbortSignal): Promise<Intake> {
    for (let retries = 0; ; retries++) {
      try {
        return await this.intake.accept(batch);
      } catch (error) {
        if (!(error instanceof BusUnavailableError) || retries === MOST_RETRIES) throw error;
        await sleep(RETRY_MS, undefined, { signal });
      }
    }
  }

  /** Stops at the limit of a request, which a small compressed file can pass. */
  private async read(file: UploadedFile, signal: AbortSignal): Promise<{ posts: Post[]; fault?: string }> {
    const report = new ReadReport(() => {});
    const posts: Post[] = [];
    let [records, characters] = [0, 0];
    const onResult = ({ post }: { post?: Post }): void => {
      characters += post ? JSON.stringify(post).length : 0;
      if (++records > MAX_REQUEST_POSTS || characters > MOST_CHARACTERS || report.rejected > MOST_REJECTED)
        throw new PayloadTooLargeException(TOO_MUCH);
    };
    for await (const { post } of report.read([sourceOf(file, signal)], file.settings, { onResult }))
      posts.push(post);
    const fault = report.faults.at(0);
    if (fault?.includes('is past the limit')) throw new PayloadTooLargeException(fault);
    return { posts, fault };
  }
}
