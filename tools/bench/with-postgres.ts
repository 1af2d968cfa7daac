import { randomUUID } from 'node:crypto';
import { chmodSync, mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { createCertificate } from '../cluster/certificate.js';
import { startPostgres } from '../cluster/postgres.js';
import { freePorts } from '../processes.js';

/** Runs `work` on the given server, or on one of its own. */
export async function withPostgres<Result>(
  serverUrl: string | undefined,
  work: (serverUrl: string) => Promise<Result>,
): Promise<Result> {
  if (serverUrl) return work(serverUrl);
  const folder = mkdtempSync(join(tmpdir(), 'zhaiyao-bench-'));
  process.on('exit', () => rmSync(folder, { recursive: true, force: true }));
  chmodSync(folder, 0o711);
  const [port] = await freePorts(1);
  const postgres = await startPostgres(folder, port, createCertificate(folder), randomUUID());
  return work(postgres.url).finally(() => postgres.server.stop('SIGQUIT'));
}
