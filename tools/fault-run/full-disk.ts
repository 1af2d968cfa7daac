import assert from 'node:assert/strict';
import { rmSync, statfsSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import pg from 'pg';
import { Deployment } from '../deployment/deployment.js';
import { inventedPost, inventedPosts } from '../deployment/invented-posts.js';
import { postOnce, sendPosts } from '../deployment/send-posts.js';
import { findViolations } from './checker.js';
import { readViews } from './outcome.js';
import { onOwnDisk } from './own-disk.js';

const POSTS_PER_FAULT = 100;
const FULL = /disk .* is full/;

function fill(disk: string, bytesLeft: number): void {
  const { bavail, bsize } = statfsSync(disk);
  try {
    writeFileSync(join(disk, 'filler'), Buffer.alloc(bavail * bsize - bytesLeft));
  } catch (error) {
    // The server took some of the room meanwhile.
    assert.equal((error as NodeJS.ErrnoException).code, 'ENOSPC');
  }
}

/** Makes Postgres itself run out of room, which ends it. */
async function exhaustWriteAheadLog(databaseUrl: string): Promise<void> {
  const client = new pg.Client(databaseUrl).on('error', () => undefined);
  await client.connect();
  const segments =
    "select pg_logical_emit_message(true, '', ''), pg_switch_wal() from generate_series(1, 20)";
  await assert.rejects(client.query(segments), FULL);
  await client.end();
}

async function assertSaysFull(deployment: Deployment): Promise<void> {
  const { url } = deployment.app('ingest');
  for (const response of [await fetch(`${url}/readyz`), await postOnce(url, [inventedPost(0)])]) {
    assert.equal(response.status, 503, `${response.url} on a full disk`);
    assert.match(await response.text(), FULL);
  }
  assert.throws(() => deployment.command('status'), FULL);
}

async function runOn(deployment: Deployment, log: (line: string) => void): Promise<string[]> {
  const data = join(deployment.folder, 'data');
  const { url, process: server } = await deployment.start(undefined, onOwnDisk(data, 'size=160m'));
  const disk = `/proc/${server.pid}/root${data}`;
  const databaseUrl = `postgres://postgres@${encodeURIComponent(join(disk, 'socket'))}:5432/postgres`;
  const faults = {
    "fill the embedded database's disk": () => fill(disk, 0),
    'leave no room for its write-ahead log': () => {
      fill(disk, 12 * 2 ** 20);
      return exhaustWriteAheadLog(databaseUrl);
    },
  };
  const posts = new Map<string, string[]>();
  for (const [name, fault] of Object.entries(faults)) {
    log(name);
    const sent = inventedPosts(posts.size, POSTS_PER_FAULT);
    for (const { id, text } of sent) posts.set(id, [text]);
    await sendPosts(url, sent);
    await fault();
    await assertSaysFull(deployment);
    rmSync(join(disk, 'filler'));
    await deployment.waitUntilSettled();
  }
  return findViolations(
    { posts, deleted: new Set(), watched: [], unstorable: [] },
    { ...(await readViews(databaseUrl)), alerts: [] },
  );
}

/** Fills and frees the disk of an embedded server that has posts in hand. Gives what was broken of the promise. */
export async function fullDiskRun(log: (line: string) => void, variables = {}): Promise<string[]> {
  const deployment = new Deployment(undefined, variables);
  let violations: string[] | undefined;
  try {
    return (violations = await runOn(deployment, log));
  } finally {
    await deployment.stop({ keepLogs: violations?.length !== 0 });
  }
}
