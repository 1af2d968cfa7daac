import { accessSync, constants, existsSync, statfsSync } from 'node:fs';
import { dirname } from 'node:path';

/** A start may need a new 16 MB segment of the write-ahead log, and an empty database takes 40 MB. */
const MEGABYTES_TO = { run: 1, start: 20, 'be created': 60 };

export class DiskFullError extends Error {
  constructor(folder: string, detail: string) {
    super(`the disk of the data folder ${folder} is full: ${detail}`);
  }
}

function nearestExisting(path: string): string {
  return existsSync(path) ? path : nearestExisting(dirname(path));
}

export function checkRoom(folder: string, purpose: keyof typeof MEGABYTES_TO): void {
  const { bavail, bsize, blocks } = statfsSync(nearestExisting(folder));
  const [free, needed] = [Math.floor((bavail * bsize) / 2 ** 20), MEGABYTES_TO[purpose]];
  // Some file systems tell no size.
  if (blocks > 0 && free < needed)
    throw new DiskFullError(folder, `${free} MB are free, and the database needs ${needed} MB to ${purpose}`);
}

/** Before the folder is made, since a recursive `mkdir` reports any failure as ENOENT. */
export function checkFolder(folder: string): void {
  try {
    accessSync(nearestExisting(folder), constants.W_OK);
  } catch (cause) {
    const advice = 'name another folder with --data';
    throw new Error(`cannot write to the data folder ${folder} (${(cause as Error).message}); ${advice}`, {
      cause,
    });
  }
  checkRoom(folder, 'run');
}
