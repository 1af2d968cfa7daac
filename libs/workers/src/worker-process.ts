import { type ChildProcess, fork } from 'node:child_process';
import type { WorkerReply, WorkerRequest } from './types.js';

/** One child process, which answers one request at a time. */
export class WorkerProcess {
  /** Resolves, with the reason, when the process has gone. */
  readonly exited: Promise<string>;
  /** The versions of the other models that it has been asked for. */
  readonly models = new Set<string>();
  private readonly child: ChildProcess;
  private answer?: (reply: WorkerReply<never>) => void;
  private exitReason?: string;

  constructor() {
    // A child's stdout goes to stderr, because the parent's may be carrying results.
    this.child = fork(new URL('worker-main.js', import.meta.url), [], {
      stdio: ['ignore', 2, 2, 'ipc'],
      execArgv: [],
    });
    this.child.on('message', (reply) => this.answer?.(reply as WorkerReply<never>));
    this.exited = new Promise<string>((resolve) => {
      this.child.on('exit', (code, signal) => resolve(signal ? `killed by ${signal}` : `exit code ${code}`));
      this.child.on('error', (error) => resolve(error.message));
    }).then((reason) => {
      this.exitReason = `the inference worker died (${reason})`;
      this.answer?.({ fault: 'died', message: this.exitReason });
      return this.exitReason;
    });
  }

  get pid(): number | undefined {
    return this.child.pid;
  }

  get alive(): boolean {
    return this.exitReason === undefined && !this.child.killed;
  }

  ask<Value>(request: WorkerRequest): Promise<WorkerReply<Value>> {
    if (this.exitReason) return Promise.resolve({ fault: 'died', message: this.exitReason });
    return new Promise((resolve) => {
      this.answer = resolve;
      this.child.send(request, (error) => error && this.child.kill('SIGKILL'));
    });
  }

  async kill(): Promise<void> {
    this.child.kill('SIGKILL');
    await this.exited;
  }
}
