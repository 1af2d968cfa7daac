import { writeFile } from 'node:fs/promises';
import { linePlot } from '#training';
import { type Memory, memoryOf, rounded, spread } from './measures.js';
import type { PipelineBench } from './pipeline-bench.js';

const LOADS = [0.1, 0.3, 0.5, 0.6, 0.7, 0.8, 0.9];
const PROMPT_MS = 250;
const SECONDS_AT_A_LOAD = 5;
const cycled = (texts: string[], count: number): string[] =>
  Array.from({ length: count }, (_, post) => texts[post % texts.length]);

export interface LoadPoint {
  posts_per_second: number;
  p50: number;
  p95: number;
}

export async function latencyAgainstLoad(
  pipeline: PipelineBench,
  texts: string[],
  capacity: number,
  plotFile: string,
): Promise<LoadPoint[]> {
  const points: LoadPoint[] = [];
  for (const load of LOADS) {
    const rate = rounded(load * capacity);
    const latencies = await pipeline.latenciesAt(cycled(texts, Math.ceil(rate * SECONDS_AT_A_LOAD)), rate);
    points.push({ posts_per_second: rate, ...spread(latencies) });
  }
  const line = (name: 'p50' | 'p95'): { x: number; y: number }[] =>
    points.map((point) => ({ x: point.posts_per_second, y: point[name] }));
  const labels = {
    title: 'Latency from HTTP request to stored row',
    xLabel: 'posts a second, one in each request',
    yLabel: 'milliseconds',
  };
  await writeFile(plotFile, linePlot({ ...labels, series: { p50: line('p50'), p95: line('p95') } }));
  return points;
}

/** The highest share of the rate in bulk up to which posts that come one by one keep their p95 prompt. */
export function promptLoad(points: LoadPoint[]): number {
  const late = points.findIndex(({ p95 }) => p95 >= PROMPT_MS);
  return LOADS[(late < 0 ? points.length : late) - 1] ?? 0;
}

export interface SoakPoint {
  posts: number;
  seconds: number;
  memory_mb?: Memory;
}

/** Time and memory at each tenth of a long run. */
export async function soak(
  pipeline: PipelineBench,
  texts: string[],
  count: number,
  pid?: number,
): Promise<SoakPoint[]> {
  const began = performance.now();
  const points: SoakPoint[] = [];
  await pipeline.secondsFor(cycled(texts, count), (posts) => {
    if (posts < ((points.length + 1) * count) / 10) return;
    points.push({
      posts,
      seconds: rounded((performance.now() - began) / 1000),
      memory_mb: pid ? memoryOf(pid) : undefined,
    });
  });
  return points;
}
