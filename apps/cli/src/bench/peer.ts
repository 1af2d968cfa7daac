import { spawn } from 'node:child_process';
import { join } from 'node:path';
import { createInterface } from 'node:readline';
import type { Shape } from '#lccn';
import { PACKAGE_ROOT } from '#summarize';

export const PRECISIONS = ['float32', 'int8'] as const;

export interface PeerJob {
  shape: Shape;
  beam: number;
  cores: number;
  /** For each post, its lattice tokens and our decoder steps. */
  posts: [number, number][];
}

export interface Peer {
  /** Its version, and the settings that it found fastest. */
  settings: unknown;
  seconds(precision: (typeof PRECISIONS)[number]): Promise<number>;
  close(): void;
}

export async function startPeer(python: string, job: PeerJob): Promise<Peer> {
  const script = join(PACKAGE_ROOT, 'apps', 'cli', 'peer', 'ctranslate2_peer.py');
  const child = spawn(python, [script], { stdio: ['pipe', 'pipe', 'inherit'] });
  // Either failure also ends its output, which `ask` reports.
  for (const source of [child, child.stdin]) source.on('error', () => {});
  const answers = createInterface({ input: child.stdout })[Symbol.asyncIterator]();

  const ask = async (question: unknown): Promise<unknown> => {
    child.stdin.write(`${JSON.stringify(question)}\n`);
    const answer = await answers.next();
    if (answer.done)
      throw new Error(`the peer stopped: is ${python} a Python with \`pip install ctranslate2\`?`);
    return JSON.parse(answer.value) as unknown;
  };
  return {
    settings: await ask(job),
    seconds: (precision) => ask(precision) as Promise<number>,
    close: () => child.stdin.end(),
  };
}
