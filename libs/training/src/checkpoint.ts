import { existsSync } from 'node:fs';
import { mkdir, readFile } from 'node:fs/promises';
import { join } from 'node:path';
import { deserialize, serialize } from 'node:v8';
import { type Weights, writeAtomically } from '#tensor';

const FILE = 'checkpoint.bin';
const FORMAT = 1;

export interface Progress {
  steps: number;
  pairs: number;
  seconds: number;
  drawn: Record<string, number>;
}

/** All that a run needs to go on, in one file, so that a kill cannot leave half of it. */
export interface Checkpoint<Setup> {
  preset: string;
  setup: Setup;
  progress: Progress;
  weights: Weights;
  moments: Weights;
}

export function firstCheckpoint<Setup>(preset: string, setup: Setup, weights: Weights): Checkpoint<Setup> {
  return {
    preset,
    setup,
    weights,
    moments: new Map(),
    progress: { steps: 0, pairs: 0, seconds: 0, drawn: {} },
  };
}

export async function readCheckpoint<Setup>(
  folder: string,
  preset: string,
): Promise<Checkpoint<Setup> | undefined> {
  const path = join(folder, FILE);
  if (!existsSync(path)) {
    if (!existsSync(join(folder, 'config.json'))) return undefined;
    throw new Error(
      `${folder} holds a model and no checkpoint: train into another folder, with --from ${folder}`,
    );
  }
  const { format, ...checkpoint } = deserialize(await readFile(path)) as Checkpoint<Setup> & {
    format: number;
  };
  if (format !== FORMAT) throw new Error(`${path} has format ${format}; this release reads ${FORMAT}`);
  if (checkpoint.preset !== preset) throw new Error(`${path} was started with --preset ${checkpoint.preset}`);
  return checkpoint;
}

export async function writeCheckpoint<Setup>(folder: string, checkpoint: Checkpoint<Setup>): Promise<void> {
  await mkdir(folder, { recursive: true });
  await writeAtomically(join(folder, FILE), serialize({ format: FORMAT, ...checkpoint }));
}
