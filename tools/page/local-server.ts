import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { type Browser, chromium } from 'playwright-core';
import { CLI, Daemon, findProgram, freePorts } from '../processes.js';

/** `zhaiyao serve` on a free port and an empty folder. It keeps both when it is stopped and started again. */
export async function startServer(
  ...flags: string[]
): Promise<{ url: string; socket: string; server: Daemon; close(): Promise<void> }> {
  const folder = mkdtempSync(join(tmpdir(), 'zhaiyao-page-'));
  const [port] = await freePorts(1);
  const server = new Daemon({
    name: 'zhaiyao serve',
    command: [
      process.execPath,
      CLI,
      'serve',
      '--data',
      join(folder, 'data'),
      '--port',
      `${port}`,
      '--workers',
      '1',
      ...flags,
    ],
    logFile: join(folder, 'serve.log'),
    ready: /zhaiyao listening on/,
  });
  await server.start();
  const close = async (): Promise<void> => {
    await server.stop('SIGTERM');
    rmSync(folder, { recursive: true });
  };
  return { url: `http://127.0.0.1:${port}`, socket: join(folder, 'data', 'socket'), server, close };
}

export function launchChromium(): Promise<Browser> {
  const executablePath = process.env.CHROMIUM ?? findProgram('chromium');
  if (!executablePath) throw new Error('Chromium is not on the PATH: install it, or name it in CHROMIUM');
  return chromium.launch({ executablePath });
}
