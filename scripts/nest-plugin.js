import { buildAssets } from './set-up.js';

/** A hook of `nest build` and `nest start`, which compile only the servers' TypeScript. It changes no source. */
export function before() {
  buildAssets();
  return () => (sourceFile) => sourceFile;
}
