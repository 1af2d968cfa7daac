import { existsSync, readFileSync } from 'node:fs';
import type { Daemon } from '../processes.js';

const MS_PER_TICK = 10;

/** Adds up a figure from Linux's /proc over a server and its children. */
function total(daemon: Daemon, file: string, read: (content: string) => number): number {
  return [daemon.pid, ...daemon.childPids()]
    .filter((pid) => existsSync(`/proc/${pid}`))
    .map((pid) => read(readFileSync(`/proc/${pid}/${file}`, 'utf8')))
    .reduce((sum, figure) => sum + figure);
}

/** The high-water mark of resident memory, which no sampling can miss. */
export function peakMegabytes(daemon: Daemon): number {
  return total(daemon, 'status', (status) => Number(/VmHWM:\s*(\d+)/.exec(status)![1]) / 1024);
}

/** User and system time, with that of the children that have ended. */
export function cpuMilliseconds(daemon: Daemon): number {
  return total(daemon, 'stat', (stat) => {
    const ticks = stat.slice(stat.lastIndexOf(')')).split(' ').slice(12, 16);
    return MS_PER_TICK * ticks.reduce((sum, count) => sum + Number(count), 0);
  });
}
