import { execFile } from 'node:child_process';
import { once } from 'node:events';
import { existsSync } from 'node:fs';
import { mkdtemp, readdir, rename, rm } from 'node:fs/promises';
import { dirname, join } from 'node:path';
import { promisify } from 'node:util';
import { Worker } from 'node:worker_threads';

const DRAFT_PREFIX = 'postgres-draft-';

/** Builds the database under another name, so that a kill on first start leaves no half-made one. */
async function createDatabase(folder: string): Promise<void> {
  const data = dirname(folder);
  for (const name of (await readdir(data)).filter((name) => name.startsWith(DRAFT_PREFIX))) {
    // The child of a killed process may still be writing there.
    await rm(join(data, name), { recursive: true, force: true }).catch(() => undefined);
  }
  const draft = await mkdtemp(join(data, DRAFT_PREFIX));
  // initdb takes 700 MB, which only the end of a process gives back. Optimizing its code would double its time.
  await promisify(execFile)(process.execPath, [
    '--liftoff-only',
    join(import.meta.dirname, 'create.main.js'),
    draft,
  ]);
  await rename(draft, folder);
}

/** Opens PGlite in a thread, so that a slow query does not block HTTP, and can be ended. */
export async function startPglite(folder: string): Promise<Worker> {
  if (!existsSync(folder)) await createDatabase(folder);
  const worker = new Worker(join(import.meta.dirname, 'pglite.worker.js'), { workerData: folder });
  await once(worker, 'message');
  return worker;
}
