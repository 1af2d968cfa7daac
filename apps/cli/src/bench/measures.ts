import { execFileSync } from 'node:child_process';

export const rounded = (value: number): number => Number(value.toPrecision(3));

export function percentile(values: number[], share: number): number {
  return rounded(values.toSorted((a, b) => a - b)[Math.ceil(share * values.length) - 1]);
}

export const median = (values: number[]): number => percentile(values, 0.5);
export const spread = (values: number[]): { p50: number; p95: number } => ({
  p50: median(values),
  p95: percentile(values, 0.95),
});

export async function secondsOf(work: () => unknown): Promise<number> {
  const began = performance.now();
  await work();
  return (performance.now() - began) / 1000;
}

export interface Memory {
  total: number;
  largest_worker: number;
}

/** The resident megabytes of a process with its children. */
export function memoryOf(pid: number): Memory {
  const processes = execFileSync('ps', ['-A', '-o', 'pid=,ppid=,rss='], { encoding: 'utf8' })
    .trim()
    .split('\n')
    .map((line) => line.trim().split(/\s+/).map(Number));
  const megabytes = (column: number): number[] =>
    processes.filter((row) => row[column] === pid).map((row) => Math.round(row[2] / 1024));
  return {
    total: [...megabytes(0), ...megabytes(1)].reduce((sum, size) => sum + size, 0),
    largest_worker: Math.max(0, ...megabytes(1)),
  };
}
