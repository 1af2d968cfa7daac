import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { cp, mkdtemp, readFile, rm, writeFile } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { createInterface } from 'node:readline';
import { text } from 'node:stream/consumers';
import { fileURLToPath } from 'node:url';
import { afterAll, expect, vi } from 'vitest';

export const root = fileURLToPath(new URL('..', import.meta.url));
export const ownEnvironment = Object.fromEntries(
  Object.entries(process.env).filter(([name]) => !/^(ZHAIYAO_|KAFKA_|DATABASE_URL$)/.test(name)),
);
const children = [];
const folders = [];

afterAll(async () => {
  for (const child of children) child.kill('SIGKILL');
  for (const folder of folders) await rm(folder, { recursive: true, force: true, maxRetries: 5 });
});

export async function temporaryFolder() {
  folders.push(await mkdtemp(join(tmpdir(), 'zhaiyao-test-')));
  return folders.at(-1);
}

export const until = (check) => vi.waitFor(check, { timeout: 90_000, interval: 200 });

function launch(args, env = {}) {
  const cli = join(root, 'dist/apps/cli/src/main.js');
  children.push(spawn(process.execPath, [cli, ...args], { env: { ...ownEnvironment, ...env } }));
  return children.at(-1);
}

export async function zhaiyao(args, env = {}) {
  const child = launch(args, env);
  const [stdout, stderr, [code]] = await Promise.all([
    text(child.stdout),
    text(child.stderr),
    once(child, 'exit'),
  ]);
  return { stdout, stderr, code };
}

export const SMALL_SERVER = ['--port', '0', '--workers', '1', '--beam', '1'];

export const startServer = (args, env = {}) => serverOf(launch(['serve', ...SMALL_SERVER, ...args], env));

/** Waits until a process listens. */
export async function serverOf(child) {
  const exited = once(child, 'exit');
  let log = '';
  child.stderr.on('data', (chunk) => (log += chunk));
  const [line] = await Promise.race([once(createInterface(child.stdout), 'line'), exited]);
  const url = /^zhaiyao listening on (\S+)$/.exec(line)?.[1];
  if (!url) throw new Error(`the server did not start: ${log}`);

  const get = async (route) => (await fetch(url + route)).json();
  return {
    url,
    get,
    log: () => log,
    post: (route, body, headers = {}) =>
      fetch(url + route, {
        method: 'POST',
        headers,
        body: typeof body === 'string' ? body : JSON.stringify(body),
      }),
    run: (...command) => zhaiyao([...command, '--url', url]),
    drained: () =>
      until(async () =>
        expect((await get('/v1/status')).lag).toEqual({ segmenter: 0, selector: 0, summarizer: 0 }),
      ),
    async stop(signal = 'SIGTERM') {
      child.kill(signal);
      return (await exited)[0];
    },
  };
}

/** Distinct posts that are long enough for the model. */
export function postsOf(source, count, extra = '') {
  return Array.from({ length: count }, (_, index) => ({
    source,
    id: String(index),
    text: `${extra}市交通局今天宣布，第${index + 1}路公交车将于下月起延长运营时间，末班车推迟到深夜发车，方便沿线居民夜间出行。`,
    created_at: new Date(Date.UTC(2025, 0, 1, 0, index)).toISOString(),
  }));
}

/** The bundled model under another name, which makes it another version. */
export async function otherModel(name) {
  const folder = join(await temporaryFolder(), name);
  await cp(join(root, 'models/lccn-small'), folder, { recursive: true });
  const config = join(folder, 'config.json');
  await writeFile(config, JSON.stringify({ ...JSON.parse(await readFile(config, 'utf8')), name }));
  return folder;
}
