import { open, readdir } from 'node:fs/promises';
import { join } from 'node:path';

/** Enough for the file system to write its journal once for many, and far below any limit on open files. */
const FILES_AT_ONCE = 32;

/** Puts a file, or a folder's list of names, on the disk. */
export async function syncPath(path: string): Promise<void> {
  const file = await open(path, 'r');
  await file.sync().finally(() => file.close());
}

export async function syncTree(folder: string): Promise<void> {
  const paths = ['.', ...(await readdir(folder, { recursive: true }))].map((name) => join(folder, name));
  while (paths.length > 0) await Promise.all(paths.splice(0, FILES_AT_ONCE).map(syncPath));
}

/** One sync of the write-ahead log for all who ask while the last one runs. Queries go on meanwhile. */
export class GroupSync {
  private readonly unsynced = new Set<string>();
  private running = Promise.resolve();
  private next: Promise<void> | undefined;

  constructor(private readonly syncFile = syncPath) {}

  written(file: string): void {
    this.unsynced.add(file);
  }

  /** Resolves once all that has been written so far is on the disk. After a failure, it never does again. */
  synced(): Promise<void> {
    if (this.unsynced.size === 0) return this.running;
    return (this.next ??= this.running.then(() => {
      this.next = undefined;
      return (this.running = this.syncAll());
    }));
  }

  private async syncAll(): Promise<void> {
    const files = [...this.unsynced];
    this.unsynced.clear();
    for (const file of files) {
      await this.syncFile(file).catch((error: NodeJS.ErrnoException) => {
        // A checkpoint syncs a segment before it recycles it.
        if (error.code !== 'ENOENT') throw error;
      });
    }
  }
}
