import { createHash } from 'node:crypto';
import { once } from 'node:events';
import { cpSync, mkdtempSync, readdirSync, readFileSync, rmSync } from 'node:fs';
import { createServer } from 'node:http';
import { connect } from 'node:net';
import { tmpdir } from 'node:os';
import { basename, join } from 'node:path';
import { afterEach, beforeEach, expect, it, onTestFinished, vi } from 'vitest';
import { cachedBert } from './bert-cache.js';
import { TINY_BERT } from './reference.fixture.js';

const COMMIT = 'a'.repeat(40);
const WEIGHTS = 'model.safetensors';
const filesOf = (folder) =>
  Object.fromEntries(readdirSync(folder).map((file) => [file, readFileSync(join(folder, file), 'base64')]));
const bytesOf = (file) => readFileSync(join(TINY_BERT, file));
const LISTING = readdirSync(TINY_BERT).map((path) => {
  const bytes = bytesOf(path);
  const oid = createHash('sha1').update(`blob ${bytes.length}\0`).update(bytes).digest('hex');
  const lfs = path === WEIGHTS ? { oid: createHash('sha256').update(bytes).digest('hex') } : undefined;
  return { type: 'file', path, size: bytes.length, oid, lfs };
});

async function listen(server) {
  await once(server.listen(0, '127.0.0.1'), 'listening');
  onTestFinished(() => server.close().closeAllConnections());
  return `http://127.0.0.1:${server.address().port}`;
}

/** A hub on which every model but `some/absent` is the tiny BERT. `sendWeights` may spoil that file's answer. */
async function startHub(sendWeights = (response, bytes) => response.end(bytes)) {
  const requests = [];
  const server = createServer(({ url, headers }, response) => {
    requests.push({ url, ...headers });
    if (url.includes('some/absent')) return response.writeHead(404).end();
    if (url.includes('/revision/')) return response.end(JSON.stringify({ sha: COMMIT }));
    if (url.includes('/tree/')) return response.end(JSON.stringify(LISTING));
    const start = Number(/\d+/.exec(headers.range ?? '0'));
    const bytes = bytesOf(basename(url)).subarray(start);
    response.writeHead(start ? 206 : 200, { 'content-length': bytes.length });
    return url.endsWith(WEIGHTS) ? sendWeights(response, bytes, start) : response.end(bytes);
  });
  vi.stubEnv('HF_ENDPOINT', `${await listen(server)}/`);
  return requests;
}

const rangesOfWeights = (requests) =>
  requests.filter(({ url }) => url.endsWith(WEIGHTS)).map(({ range }) => range?.split('-')[0]);

let home;
beforeEach(() => {
  home = mkdtempSync(join(tmpdir(), 'zhaiyao-hub-'));
  for (const name of Object.keys(process.env))
    if (/^(HF_|HUGGINGFACE_|XDG_CACHE_HOME|ZHAIYAO_CACHE)|_proxy$/i.test(name)) vi.stubEnv(name, undefined);
  vi.stubEnv('HOME', home);
});
afterEach(() => {
  vi.unstubAllEnvs();
  rmSync(home, { recursive: true });
});

it("downloads the selectors' BERT at its pinned revision, once, however many ask together", async () => {
  const requests = await startHub();
  const [folder] = await Promise.all([1, 2].map(() => cachedBert('google-bert/bert-base-chinese')));
  expect(folder).toBe(join(home, '.cache/zhaiyao/bert/google-bert/bert-base-chinese'));
  expect(filesOf(folder)).toEqual(filesOf(TINY_BERT));
  expect(rangesOfWeights(requests)).toHaveLength(1);
  for (const { url } of requests.splice(0))
    expect(url).toContain('/8f23c25b06e129b6c986331a13d8d025a92cf0ea');
  expect(await cachedBert('google-bert/bert-base-chinese')).toBe(folder);
  expect(requests).toEqual([]);
});

it("follows HF_HOME and HF_TOKEN, and then finds the model in the hub's cache offline", async () => {
  const requests = await startHub();
  vi.stubEnv('HF_HOME', join(home, 'hf')).stubEnv('HF_TOKEN', 'hf_test').stubEnv('HF_HUB_OFFLINE', '1');
  await expect(cachedBert('some/tiny@v2')).rejects.toThrow('HF_HUB_OFFLINE is set');
  vi.stubEnv('HF_HUB_OFFLINE', '0');
  const folder = await cachedBert('some/tiny@v2');
  expect(folder).toBe(join(home, 'hf/hub/models--some--tiny/snapshots', COMMIT));
  expect(requests[0].url).toContain('/revision/v2');
  expect(new Set(requests.map(({ authorization }) => authorization))).toEqual(new Set(['Bearer hf_test']));

  cpSync(join(home, 'hf'), join(home, '.cache/huggingface'), { recursive: true });
  vi.stubEnv('HF_HOME', undefined).stubEnv('HF_HUB_OFFLINE', '1');
  expect(filesOf(await cachedBert('some/tiny@v2'))).toEqual(filesOf(TINY_BERT));
});

it('resumes a download that stalls, and one that an earlier run gave up', async () => {
  let isAway = true;
  const requests = await startHub((response, bytes, start) => {
    if (start === 0) response.write(bytes.subarray(0, 1000));
    else if (isAway) response.destroy();
    else response.end(bytes);
  });
  vi.stubEnv('HF_HUB_DOWNLOAD_TIMEOUT', '1');
  await expect(cachedBert('some/tiny')).rejects.toThrow('Try again, which resumes');
  isAway = false;
  vi.stubEnv('HF_HUB_DOWNLOAD_TIMEOUT', undefined);
  expect(filesOf(await cachedBert('some/tiny'))).toEqual(filesOf(TINY_BERT));
  expect(new Set(rangesOfWeights(requests).slice(1))).toEqual(new Set(['bytes=1000']));
});

it('keeps no file that fails its checksum, and names a model that is absent', async () => {
  await startHub((response, bytes) => response.end(bytes.fill(0, 100, 200)));
  await expect(cachedBert('some/tiny')).rejects.toThrow(`${WEIGHTS} does not match its checksum`);
  expect(readdirSync(join(home, '.cache/zhaiyao/bert/some/tiny')).join()).not.toContain(WEIGHTS);
  await expect(cachedBert('some/absent')).rejects.toThrow(/status 404.*give --bert a folder/);
  await expect(cachedBert('../tiny')).rejects.toThrow('neither a folder nor a Hugging Face name');
});

it('goes through the proxy that the variables name', async () => {
  await startHub();
  const { host, port } = new URL(process.env.HF_ENDPOINT);
  const tunnels = new Set();
  const proxy = createServer().on('connect', ({ url }, client) => {
    tunnels.add(url);
    client.write('HTTP/1.1 200 OK\r\n\r\n');
    client.pipe(connect(port, '127.0.0.1').on('error', () => client.destroy())).pipe(client);
  });
  vi.stubEnv('HTTP_PROXY', await listen(proxy));
  expect(filesOf(await cachedBert('some/tiny'))).toEqual(filesOf(TINY_BERT));
  expect([...tunnels]).toEqual([host]);
});
