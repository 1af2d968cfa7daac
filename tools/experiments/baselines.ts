import { join } from 'node:path';
import type { Shape } from '#lccn';
import { CLI, run } from '../processes.js';

export const BASELINES: Record<string, Shape['architecture']> = {
  LCCN: 'lccn',
  CopyTransformer: 'copy-transformer',
  Transformer: 'transformer',
};

/** Trains on the same pairs in the same order for each architecture, or finds it trained. Returns the model's folder. */
export function trainBaseline(
  architecture: Shape['architecture'],
  files: string[],
  pairs: number,
  out: string,
): string {
  const folder = join(out, architecture);
  const settings = [`--architecture=${architecture}`, `--pairs=${pairs}`, '--batch=16', `--out=${folder}`];
  run(process.execPath, [CLI, 'train', ...files, ...settings], { stdio: ['ignore', 2, 2] });
  return folder;
}
