import { homedir } from 'node:os';
import { join } from 'node:path';

/** Where downloads are kept, outside the package so that an upgrade keeps them. */
export function cacheFolder(name: string): string {
  return join(process.env.ZHAIYAO_CACHE ?? join(homedir(), '.cache', 'zhaiyao'), name);
}
