import { type ChildProcess, spawn, type SpawnOptions, spawnSync } from 'node:child_process';
import { once } from 'node:events';
import { closeSync, existsSync, openSync, readFileSync } from 'node:fs';
import { type AddressInfo, createServer } from 'node:net';
import { delimiter, join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { fileURLToPath } from 'node:url';

/** The checkout, from the sources or from dist. */
export const ROOT = fileURLToPath(new URL('..', import.meta.url)).replace(/dist[\\/]$/, '');
export const CLI = join(ROOT, 'dist/apps/cli/src/main.js');
export const isRoot = process.getuid?.() === 0;

const running = new Set<ChildProcess>();
process.on('exit', () => running.forEach((child) => child.kill('SIGKILL')));

export function findProgram(name: string): string | undefined {
  return (process.env.PATH ?? '')
    .split(delimiter)
    .map((folder) => join(folder, name))
    .find(existsSync);
}

/** Runs a program to its end. When it fails, the error holds its output. */
export function run(program: string, args: string[], options: SpawnOptions = {}): string {
  const { status, error, stdout, stderr } = spawnSync(program, args, {
    ...options,
    encoding: 'utf8',
    maxBuffer: 2 ** 28,
  });
  if (error) throw new Error(`cannot run ${program}: ${error.message}`);
  if (status !== 0) throw new Error(`${program} ${args.join(' ')} failed\n${stdout ?? ''}${stderr ?? ''}`);
  return stdout;
}

export async function freePorts(count: number): Promise<number[]> {
  const servers = Array.from({ length: count }, () => createServer().listen(0, '127.0.0.1'));
  await Promise.all(servers.map((server) => once(server, 'listening')));
  const ports = servers.map((server) => (server.address() as AddressInfo).port);
  await Promise.all(servers.map((server) => once(server.close(), 'close')));
  return ports;
}

export async function waitUntil(
  what: string,
  check: () => boolean | Promise<boolean>,
  seconds = 120,
  pauseMs = 200,
): Promise<void> {
  const deadline = Date.now() + seconds * 1000;
  while (!(await check())) {
    if (Date.now() > deadline) throw new Error(`gave up after ${seconds} s of waiting for ${what}`);
    await sleep(pauseMs);
  }
}

export interface DaemonOptions {
  name: string;
  command: [program: string, ...args: string[]];
  logFile: string;
  /** What it logs when it takes requests. */
  ready: RegExp;
  spawnOptions?: SpawnOptions;
}

/** A server that logs to a file, and can be stopped and started again. It ends when this process does. */
export class Daemon {
  private child?: ChildProcess;

  constructor(private readonly options: DaemonOptions) {}

  get pid(): number | undefined {
    return this.child?.pid;
  }

  get running(): boolean {
    return this.child !== undefined && running.has(this.child);
  }

  /** An app's inference workers, or PostgreSQL's backends. */
  childPids(): number[] {
    return run('ps', ['-A', '-o', 'ppid=,pid='])
      .split('\n')
      .map((line) => line.trim().split(/\s+/).map(Number))
      .flatMap(([parent, pid]) => (parent === this.pid ? [pid] : []));
  }

  async start(): Promise<void> {
    const { name, command, logFile, ready, spawnOptions } = this.options;
    const log = openSync(logFile, 'a');
    const earlier = readFileSync(logFile).length;
    const child = (this.child = spawn(command[0], command.slice(1), {
      ...spawnOptions,
      stdio: ['ignore', log, log],
    }));
    closeSync(log);
    running.add(child);
    child.on('exit', () => running.delete(child));
    await once(child, 'spawn');
    await waitUntil(`${name} to start (see ${logFile})`, () => {
      const output = readFileSync(logFile).subarray(earlier).toString();
      if (!running.has(child)) throw new Error(`${name} did not start:\n${output.slice(-3000)}`);
      return ready.test(output);
    });
  }

  /** Gives the exit code, or null when the signal ended it. */
  async stop(signal: NodeJS.Signals): Promise<number | null> {
    if (this.child && this.running) {
      this.child.kill(signal);
      await once(this.child, 'exit');
    }
    return this.child?.exitCode ?? null;
  }
}

/** Runs a tool. Ctrl-C and errors end it through `exit`, which ends the servers that it started. */
export async function runTool(main: () => Promise<void>): Promise<void> {
  for (const signal of ['SIGINT', 'SIGTERM']) process.on(signal, () => process.exit(130));
  try {
    await main();
  } catch (error) {
    console.error((error as Error).message);
    process.exit(1);
  }
}
