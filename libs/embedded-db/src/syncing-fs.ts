import { fsyncSync } from 'node:fs';
import { NodeFS } from '@electric-sql/pglite/nodefs';

const LOG_SEGMENT = /\/pg_wal\/[\dA-F]{24}$/;

/** What is used of Emscripten's NODEFS. These are internals, so PGlite's version is pinned. */
interface Stream {
  nfd: number;
  node: object;
  path: string;
}
interface Nodefs {
  realPath(node: object): string;
  node_ops: Record<'rename' | 'unlink' | 'rmdir' | 'setattr', () => unknown>;
  stream_ops: {
    fsync(stream: Stream): number;
    close(stream: Stream): void;
    setattr(): void;
    write(stream: Stream, memory: Int8Array, offset: number, length: number): number;
  };
}

function precede<Name extends string, Args extends unknown[]>(
  operations: Record<NoInfer<Name>, (...args: Args) => unknown>,
  name: Name,
  first: (...args: Args) => void,
): void {
  const operation = operations[name];
  operations[name] = (...args) => (first(...args), operation(...args));
}

/**
 * Gives PGlite the fsync that it lacks. That of the write-ahead log is put off, so that one can serve many commits,
 * but never past a change to another file: the disk must not hold a page whose log record it may lose.
 */
export class SyncingFS extends NodeFS {
  private owed: Stream | undefined;
  private unreported: string | undefined;

  constructor(
    folder: string,
    private readonly fail: (error: Error) => never,
  ) {
    super(folder);
  }

  override async init(...args: Parameters<NodeFS['init']>): ReturnType<NodeFS['init']> {
    const { emscriptenOpts } = await super.init(...args);
    emscriptenOpts.preRun!.push((module) => this.extend((module as unknown as { NODEFS: Nodefs }).NODEFS));
    return { emscriptenOpts };
  }

  /** The log's file, if a sync of it has been put off since the last call. */
  takeUnsynced(): string | undefined {
    const file = this.owed && this.unreported;
    this.unreported = undefined;
    return file;
  }

  private extend(nodefs: Nodefs): void {
    const { node_ops: nodes, stream_ops: streams } = nodefs;
    streams.fsync = (stream) => {
      if (stream !== this.owed) this.settle();
      if (LOG_SEGMENT.test(stream.path))
        [this.owed, this.unreported] = [stream, nodefs.realPath(stream.node)];
      else this.sync(stream);
      return 0;
    };
    for (const name of ['rename', 'unlink', 'rmdir', 'setattr'] as const)
      precede(nodes, name, () => this.settle());
    precede(streams, 'setattr', () => this.settle());
    precede(streams, 'close', (stream: Stream) => stream === this.owed && this.settle());
    precede(streams, 'write', (stream: Stream, memory: Int8Array, offset: number, length: number) => {
      if (!this.owed || stream === this.owed) return;
      // A table grows by pages of zeros, which depend on no record.
      if (memory.subarray(offset, offset + length).some(Boolean)) this.settle();
    });
  }

  private settle(): void {
    if (this.owed) this.sync(this.owed);
    this.owed = undefined;
  }

  /** A second try could succeed with the data gone, so only a recovery will do. */
  private sync({ nfd }: Stream): void {
    try {
      fsyncSync(nfd);
    } catch (error) {
      this.fail(error as Error);
    }
  }
}
