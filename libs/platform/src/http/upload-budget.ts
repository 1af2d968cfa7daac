import { ServiceUnavailableException } from '@nestjs/common';
import { MAX_REQUEST_BYTES } from '#contracts';

const BUDGET_BYTES = 6 * MAX_REQUEST_BYTES;
/** Uploads up to this size may go into a reserve, so that large ones cannot shut them out. */
const SMALL_BYTES = 1024 * 1024;
const RESERVE_BYTES = MAX_REQUEST_BYTES;

export class Upload extends AbortController {
  readonly startedAt = performance.now();
  bytes = 0;
}

/**
 * Bounds the memory of all request bodies together. Nobody waits for room, or a stalled upload would hold up
 * the others: the unfinished upload that has held the most for the longest is refused instead.
 */
export class UploadBudget {
  private readonly unfinished = new Set<Upload>();
  private held = 0;

  /** Throws if this is the upload that has to go. */
  hold(upload: Upload, bytes: number): void {
    upload.signal.throwIfAborted();
    this.unfinished.add(upload);
    upload.bytes += bytes;
    this.held += bytes;
    while (this.held > BUDGET_BYTES + (upload.bytes > SMALL_BYTES ? 0 : RESERVE_BYTES)) {
      const costliest = this.costliest();
      this.release(costliest);
      costliest.abort(
        new ServiceUnavailableException('too many large requests at once: send this one again'),
      );
      upload.signal.throwIfAborted();
    }
  }

  /** The upload has arrived whole, and keeps its room until it is released. */
  finish(upload: Upload): void {
    this.unfinished.delete(upload);
  }

  release(upload: Upload): void {
    this.unfinished.delete(upload);
    this.held -= upload.bytes;
    upload.bytes = 0;
  }

  private costliest(): Upload {
    const now = performance.now();
    const cost = ({ bytes, startedAt }: Upload): number => bytes * (now - startedAt);
    return [...this.unfinished].reduce((most, upload) => (cost(upload) > cost(most) ? upload : most));
  }
}
