import { type ChildProcess, fork } from 'node:child_process';
import type { Duplex } from 'node:stream';
import { PING_FD, type WorkerLoss, type WorkerReply, type WorkerRequest } from './types.js';

/** A worker that runs at all, however slowly, answers a ping within this time. */
const MAX_SILENT_SECONDS = 15;
/** A new one must first start Node. */
const MAX_SILENT_SECONDS_AT_START = 60;

/** One child process, which answers one request at a time. */
export class WorkerProcess {
  /** Resolves when it takes no more requests: with the cause, unless it was only retired. */
  readonly ended: Promise<WorkerLoss | undefined>;
  /** The versions of the other models that it has been asked for. */
  readonly models = new Set<string>();
  /** Whether it has been given a batch. */
  used = false;
  private readonly child: ChildProcess;
  private readonly exited: Promise<unknown>;
  private readonly pings: Duplex;
  private silenceLeft = MAX_SILENT_SECONDS_AT_START;
  private answer?: (reply: WorkerReply<never>) => void;
  private announceEnd!: (loss?: WorkerLoss) => void;
  private lastReply?: WorkerLoss;

  constructor() {
    this.ended = new Promise((resolve) => (this.announceEnd = resolve));
    // A child's stdout goes to stderr, because the parent's may be carrying results.
    this.child = fork(new URL('worker-main.js', import.meta.url), [], {
      stdio: ['ignore', 2, 2, 'ipc', 'pipe'],
      // More of V8's helper threads only cost memory, where every core has a worker.
      execArgv: ['--v8-pool-size=1'],
    });
    this.child.on('message', (reply) => this.answer?.(reply as WorkerReply<never>));
    this.exited = new Promise<string>((resolve) => {
      this.child.on('exit', (code, signal) => resolve(signal ? `killed by ${signal}` : `exit code ${code}`));
      this.child.on('error', (error) => resolve(error.message));
    }).then((reason) => this.end({ fault: 'died', message: `the inference worker died (${reason})` }));
    this.pings = this.child.stdio[PING_FD] as Duplex;
    this.pings.on('error', () => undefined).on('data', () => (this.silenceLeft = MAX_SILENT_SECONDS));
    this.pings.write('.');
  }

  get pid(): number | undefined {
    return this.child.pid;
  }

  get alive(): boolean {
    return this.lastReply === undefined;
  }

  async ask<Value>(request: WorkerRequest, deadlineSeconds: number): Promise<WorkerReply<Value>> {
    if (this.lastReply) return this.lastReply;
    const watchdog = this.watch(Math.ceil(deadlineSeconds));
    return new Promise<WorkerReply<Value>>((resolve) => {
      this.answer = resolve;
      this.child.send(request, (error) => error && this.child.kill('SIGKILL'));
    }).finally(() => clearInterval(watchdog));
  }

  /** Kills it. Without a cause, that is routine. */
  end(loss?: WorkerLoss): void {
    this.lastReply ??= loss ?? { fault: 'died', message: 'the inference worker was retired' };
    this.child.kill('SIGKILL');
    this.answer?.(this.lastReply);
    this.announceEnd(loss);
  }

  async close(): Promise<void> {
    this.end();
    await this.exited;
  }

  /** Counts ticks, not the clock, so that time in which this process was itself suspended is not held against it. */
  private watch(deadlineSeconds: number): NodeJS.Timeout {
    let seconds = 0;
    return setInterval(() => {
      this.pings.write('.');
      if (--this.silenceLeft <= 0)
        this.end({ fault: 'stopped', message: `the inference worker ${this.pid} stopped answering` });
      else if (++seconds >= deadlineSeconds)
        this.end({ fault: 'late', message: `the inference worker did not finish within ${seconds} s` });
    }, 1000);
  }
}
