import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import type { Status } from '#contracts';
import type { LocalCluster } from '../cluster/local-cluster.js';
import { CLI, Daemon, freePorts, run, waitUntil } from '../processes.js';

/** A running `zhaiyao serve`. */
export interface App {
  name: string;
  url: string;
  process: Daemon;
}

/** The product as its operator runs it: `zhaiyao serve` processes, on a local cluster or embedded. */
export class Deployment {
  readonly apps: App[] = [];
  /** Logs, and the embedded database. */
  readonly folder = mkdtempSync(join(tmpdir(), 'zhaiyao-apps-'));
  private readonly env: NodeJS.ProcessEnv;
  private started = 0;

  constructor(
    readonly cluster: LocalCluster | undefined,
    variables: NodeJS.ProcessEnv = {},
  ) {
    this.env = {
      ...process.env,
      ZHAIYAO_DATA: join(this.folder, 'data'),
      KAFKA_BROKERS: cluster?.kafka.brokers,
      DATABASE_URL: cluster?.postgres.url,
      ...variables,
    };
  }

  /** Starts one app or, without a name, all in one process. A launcher is a command that runs it. */
  async start(name?: string, launcher: string[] = []): Promise<App> {
    const label = `${name ?? 'all'}-${++this.started}`;
    const [port] = await freePorts(1);
    const serve = [process.execPath, CLI, 'serve', ...(name ? [name] : []), '--port', String(port)];
    const [program, ...args] = [...launcher, ...serve];
    const daemon = new Daemon({
      name: label,
      command: [program, ...args],
      logFile: join(this.folder, `${label}.log`),
      ready: /zhaiyao listening on/,
      spawnOptions: { env: this.env },
    });
    const app = { name: name ?? 'all', url: `http://127.0.0.1:${port}`, process: daemon };
    this.apps.push(app);
    await daemon.start();
    return app;
  }

  app(name: string): App {
    return this.apps.find((app) => app.name === name || app.name === 'all')!;
  }

  async status(): Promise<Status> {
    const response = await fetch(`${this.app('ingest').url}/v1/status`);
    if (!response.ok) throw new Error(`/v1/status answered ${response.status}`);
    return (await response.json()) as Status;
  }

  async waitForStored(posts: number, seconds = 3600): Promise<void> {
    const isStored = async (): Promise<boolean> =>
      ((await this.status().catch(() => undefined))?.stored ?? 0) >= posts;
    await waitUntil(`${posts} stored posts (logs: ${this.folder})`, isStored, seconds, 1000);
  }

  async waitUntilSettled(): Promise<void> {
    const isSettled = async (): Promise<boolean> => {
      const lag = (await this.status().catch(() => undefined))?.lag;
      const probes = await Promise.all(this.apps.map(({ url }) => fetch(`${url}/readyz`)));
      return !!lag && Object.values(lag).every((messages) => messages === 0) && probes.every(({ ok }) => ok);
    };
    await waitUntil('every app to be ready and every lag to be zero', isSettled, 900, 1000);
  }

  /** Runs a `zhaiyao` command against this deployment, and gives what it prints. */
  command(...args: string[]): string {
    return run(process.execPath, [CLI, ...args], {
      env: { ...this.env, ZHAIYAO_URL: this.app('ingest').url },
    });
  }

  sql<Row>(query: string): Row[] {
    return JSON.parse(this.command('sql', query, '--format', 'json')) as Row[];
  }

  async stop({ keepLogs = false } = {}): Promise<void> {
    await Promise.all(this.apps.map((app) => app.process.stop('SIGKILL')));
    if (keepLogs) console.error(`the apps' logs are in ${this.folder}`);
    else rmSync(this.folder, { recursive: true, force: true });
  }
}
