import { execFile } from 'node:child_process';
import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { promisify } from 'node:util';
import { beforeAll, describe, expect, it } from 'vitest';
import { postsOf, root, startServer, temporaryFolder, until, zhaiyao } from './zhaiyao.fixture.js';

const SAMPLES = join(root, 'samples/posts.jsonl');
const ENTRY = pathToFileURL(join(root, 'dist/libs/summarize/src/public.js'));
const linesOf = (text) =>
  text
    .trim()
    .split('\n')
    .map((line) => JSON.parse(line));
const samples = linesOf(readFileSync(SAMPLES, 'utf8'));
const moduleOf = (source) => `data:text/javascript,${encodeURIComponent(source)}`;

/** Fails the import of a server's package, in the program and in its workers. */
const NO_SERVERS = moduleOf(`
  import { register } from 'node:module';
  register(${JSON.stringify(
    moduleOf(`export function resolve(name, context, next) {
      if (/^(@nestjs|@electric-sql|express$|kafkajs|pg$|typeorm)/.test(name)) throw new Error('loaded ' + name);
      return next(name, context);
    }`),
  )});`);

let printed;
beforeAll(async () => {
  printed = linesOf((await zhaiyao(['summarize', SAMPLES, '--beam=1'])).stdout);
});

it("a program gets the command's rows, loads no server, leaves no telemetry, and exits", async () => {
  const home = await temporaryFolder();
  const program = `
    import { Summarizer } from '${ENTRY}';
    const summarizer = await Summarizer.open({ beam: 1, workers: 1 });
    console.log(JSON.stringify(await summarizer.summarize(${JSON.stringify(samples)})));
    await summarizer.close();`;
  const { stdout } = await promisify(execFile)(process.execPath, ['--input-type=module', '-e', program], {
    env: { HOME: home, NODE_OPTIONS: `--import="${NO_SERVERS}"` },
  });
  expect(printed).toHaveLength(samples.length);
  expect(JSON.parse(stdout)).toEqual(printed);
  // With its telemetry on, ONNX Runtime keeps a device id under ~/.cache.
  expect(readdirSync(home)).toEqual([]);
});

describe('POST /v1/summarize', () => {
  let server;
  beforeAll(async () => {
    server = await startServer(['--data', await temporaryFolder()]);
  });
  const summarize = (body) => server.post('/v1/summarize', body);

  it("gives the command's rows and stores nothing; the pipeline and a preview then give the same", async () => {
    const { items } = await (await summarize(samples)).json();
    expect(items).toEqual(printed);
    expect(await server.get('/v1/status')).toMatchObject({ accepted: 0, stored: 0 });

    await server.post('/v1/posts', samples);
    await until(async () => expect((await server.get('/v1/status')).stored).toBe(samples.length));
    for (const { id, ...row } of items) {
      const { summary } = await server.get(`/v1/posts/${row.source}/${id}`);
      expect(summary).toMatchObject({ ...row, score: row.score && expect.closeTo(row.score, 3) });
      const preview = await (await server.post('/v1/preview', { text: row.text })).json();
      expect({ ...row, lattice: preview.lattice }).toMatchObject(preview);
    }
  });

  it('takes bare texts and an empty batch, and keeps every digit of an id', async () => {
    const { items } = await (await summarize('["早安", {"id": 4890123456789012345, "text": "晚安"}]')).json();
    expect(items).toMatchObject([{ summary: '早安' }, { id: '4890123456789012345', summary: '晚安' }]);
    expect(await (await summarize([])).json()).toEqual({ items: [] });
  });

  it.each([
    [{ text: '早安' }, 400, 'must be a JSON array'],
    [['早安', { id: 'a' }], 400, 'post 1: text is missing'],
    [['字'.repeat(20_001)], 400, 'limit of 20,000 characters'],
    [Array(1001).fill('早安'), 413, 'limit of 1,000 posts'],
  ])('refuses bad request %#', async (body, statusCode, message) => {
    expect(await (await summarize(body)).json()).toEqual({
      statusCode,
      message: expect.stringContaining(message),
    });
  });

  it('answers 429 while it is full, and has room again when the callers hang up', async () => {
    const hangUp = new AbortController();
    const options = { method: 'POST', body: JSON.stringify(postsOf('many', 1000)), signal: hangUp.signal };
    const refused = await Promise.race(
      [1, 2, 3].map(() => fetch(`${server.url}/v1/summarize`, options).catch(String)),
    );
    expect([refused.status, refused.headers.get('retry-after')]).toEqual([429, '2']);
    hangUp.abort();
    await until(async () => expect((await summarize(['早安'])).status).toBe(200));
  });
});
