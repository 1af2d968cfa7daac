import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { mkdtemp, rm } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { createInterface } from 'node:readline';
import { fileURLToPath } from 'node:url';
import type { BenchSettings } from './settings.js';
import type { ServerAddress } from '../operate/api-client.js';

export interface BenchServer extends ServerAddress {
  /** Of a server that the benchmark started itself. */
  pid?: number;
  close(): Promise<void>;
}

/** The server that the settings name, or else an embedded one on a temporary folder. */
export async function openServer(settings: BenchSettings): Promise<BenchServer> {
  const { server, token, model, beam, selector, bert, engine, device, pkuseg } = settings;
  if (server) return { url: server, token, close: () => Promise.resolve() };

  const data = await mkdtemp(join(tmpdir(), 'zhaiyao-bench-'));
  const flags = Object.entries({
    data,
    port: 0,
    'log-level': 'warn',
    model,
    beam,
    selector,
    bert,
    engine,
    device,
    pkuseg,
  });
  const args = flags.flatMap(([name, values]) => [values ?? []].flat().map((value) => `--${name}=${value}`));
  const child = spawn(
    process.execPath,
    [fileURLToPath(new URL('../main.js', import.meta.url)), 'serve', ...args],
    {
      // These would point it at a real deployment, or at real feeds.
      env: {
        ...process.env,
        KAFKA_BROKERS: '',
        DATABASE_URL: '',
        ZHAIYAO_FEED: '',
        ZHAIYAO_HOST: '',
        ZHAIYAO_TOKEN: '',
      },
      stdio: ['ignore', 'pipe', 'inherit'],
    },
  );
  const exited = once(child, 'exit');
  const close = async (): Promise<void> => {
    child.kill();
    await exited;
    await rm(data, { recursive: true, force: true });
  };
  for await (const line of createInterface({ input: child.stdout })) {
    const url = /listening on (\S+)/.exec(line)?.[1];
    if (url) return { url, pid: child.pid, close };
  }
  await close();
  throw new Error("the benchmark's server did not start");
}
