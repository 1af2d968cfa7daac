import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { expect, it, onTestFinished } from 'vitest';
import { CLI, run } from '../processes.js';
import { fullDiskRun } from './full-disk.js';
import { onOwnDisk } from './own-disk.js';

it(
  'says that the embedded disk is full, goes on when it is not, and loses no post',
  { timeout: 600_000 },
  async () => {
    expect(await fullDiskRun(console.log, { ZHAIYAO_BEAM: '1', ZHAIYAO_WORKERS: '1' })).toEqual([]);
  },
);

it.each([
  ['size=8m', /disk of the data folder .* is full: \d MB are free, and the database needs 60 MB/],
  ['nr_inodes=100', /disk of the data folder .* is full: no space left/],
  ['ro', /cannot write to the data folder .*read-only file system/],
])('names the cause when it cannot start on a disk with %s', (mountOptions, cause) => {
  const disk = mkdtempSync(join(tmpdir(), 'zhaiyao-disk-'));
  onTestFinished(() => rmSync(disk, { recursive: true }));
  const [program, ...args] = onOwnDisk(disk, mountOptions);
  const serve = [process.execPath, CLI, 'serve', 'ingest', '--port', '0', '--data', join(disk, 'a/b')];
  expect(() => run(program, [...args, ...serve], { timeout: 100_000 })).toThrow(cause);
});
