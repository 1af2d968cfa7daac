import { rename } from 'node:fs/promises';
import { join } from 'node:path';
import { gzipSync } from 'node:zlib';
import { beforeAll, describe, expect, it } from 'vitest';
import { queryReadOnly } from '#store';
import { describeModel } from '#summarize';
import { expectRecordsKept } from './records.fixture.js';
import { otherModel, postsOf, root, startServer, temporaryFolder, zhaiyao } from './zhaiyao.fixture.js';

let data;
let server;

async function sql(query) {
  const rows = [];
  for await (const page of queryReadOnly({ data }, query)) rows.push(...page.rows);
  return rows;
}

async function restart(signal, ...args) {
  await server.stop(signal);
  server = await startServer(['--data', data, ...args]);
}

beforeAll(async () => {
  // Longer than the path of a Unix socket may be.
  data = join(await temporaryFolder(), '摘要 '.repeat(20).trim());
  server = await startServer(['--data', data]);
});

describe('a running server', () => {
  it('stores one row for each imported post, however often it is imported', async () => {
    const samples = join(root, 'samples/posts.jsonl');
    expect((await server.run('import', samples, samples, '--wait')).code).toBe(0);
    await server.drained();
    const status = JSON.parse((await server.run('status', '--json')).stdout);
    expect(status).toMatchObject({ deployment: 'embedded', accepted: 6, stored: 6, dead: 0 });
    expect(await sql('select method, count(*) from summary_versions group by 1 order by 1')).toEqual([
      ['lccn', 5],
      ['verbatim', 1],
    ]);
  });

  it('points each copied piece at its place in the post, as Postgres counts', async () => {
    await server.post('/v1/posts', postsOf('emoji', 1, '😀𠮷\u0000[哈哈] '));
    await server.drained();
    const pieces =
      await sql(`select piece->>'text', substr(text, (piece->>'start')::int + 1, length(piece->>'text'))
      from summaries, jsonb_array_elements(pieces) piece where (piece->>'copied')::boolean`);
    expect(pieces.length).toBeGreaterThan(6);
    for (const [piece, inPost] of pieces) expect(inPost).toBe(piece);
  });

  it('accepts the good lines of a request, with every digit of their ids', async () => {
    const body = '{"id": 4987654321098765432, "text": "今天天气真好"}\n{oops\n';
    const response = await server.post('/v1/posts', body, { 'content-type': 'application/x-ndjson' });
    expect(response.status).toBe(202);
    expect(await response.json()).toMatchObject({ accepted: 1, rejected: [{ index: 1, line: 2 }] });
    await server.drained();
    expect(await server.get('/v1/posts/default/4987654321098765432')).toMatchObject({
      state: 'summarized',
      summary: { text: '今天天气真好' },
    });
    expect(await server.get('/v1/posts/default/absent')).toMatchObject({ statusCode: 404 });
  });

  it('refuses a request that is too large, and one from a page of another site', async () => {
    const large = await server.post('/v1/posts', ' '.repeat(17 * 2 ** 20));
    expect(await large.json()).toMatchObject({ statusCode: 413, message: expect.stringContaining('16 MB') });
    expect((await server.post('/v1/posts', { text: '你好' }, { origin: 'https://example.com' })).status).toBe(
      403,
    );
  });

  it('refuses an unknown parameter on every route, and JSON past a limit on every route that takes a body', async () => {
    const { paths } = await server.get('/docs/openapi.json');
    const routes = Object.entries(paths)
      .filter(([path]) => path.startsWith('/v1/'))
      .flatMap(([path, methods]) =>
        Object.keys(methods).map((method) => [method, path.replace(/{\w+}/g, '1')]),
      );
    expect(routes).toContainEqual(['post', '/v1/summarize']);
    const bodies = ['['.repeat(8_000_000), `[${'{},'.repeat(5_500_000)}{}]`].map((json) => gzipSync(json));
    for (const [method, path] of routes) {
      const unknown = await fetch(`${server.url}${path}?auther=x`, { method });
      expect([path, unknown.status, await unknown.text()]).toEqual([
        path,
        400,
        expect.stringContaining('auther'),
      ]);
      for (const body of method === 'post' ? bodies : []) {
        const refused = await fetch(server.url + path, {
          method,
          body,
          headers: { 'content-encoding': 'gzip' },
        });
        expect([path, refused.status, await refused.text()]).toEqual([
          path,
          413,
          expect.stringContaining('limit'),
        ]);
      }
    }
  });

  it('answers its probes, and describes its work and its routes', async () => {
    expect([await server.get('/healthz'), await server.get('/readyz')]).toEqual([
      { status: 'ok' },
      { status: 'ok' },
    ]);
    const metrics = await (await fetch(`${server.url}/metrics`)).text();
    for (const name of ['batch_size', 'queue_seconds', 'inference_seconds', 'end_to_end_seconds']) {
      expect(metrics).toMatch(new RegExp(`^zhaiyao_${name}_count\\{.*\\} [1-9]`, 'm'));
    }
    expect(metrics).toContain('zhaiyao_lag_messages{stage="summarizer",lane="live"} 0');
    expect(Object.keys((await server.get('/docs/openapi.json')).paths)).toEqual(
      expect.arrayContaining(['/v1/posts', '/v1/posts/{source}/{id}', '/v1/summaries', '/v1/replays']),
    );
    const page = await (await fetch(`${server.url}/docs`)).text();
    expect(page).toContain('swagger-ui-bundle.js');
    expect(page).not.toMatch(/(src|href)=["']https?:/);
  });

  it('keeps a second process off its folder', async () => {
    const second = await zhaiyao(['serve', '--data', data, '--port', '0']);
    expect(second).toMatchObject({
      code: 1,
      stderr: expect.stringContaining('in use by another zhaiyao process'),
    });
  });
});

it('revises, replays and deletes posts', () => expectRecordsKept(server, sql), 240_000);

describe('replay', () => {
  const versions = () => sql(`select count(*) from summary_versions where source = 'bus'`);

  beforeAll(async () => {
    await server.post('/v1/posts', postsOf('bus', 8, '#公交#'));
    await server.drained();
  });

  it('adds no row with the same model', async () => {
    const { stdout, stderr } = await server.run('replay', '--hashtag', '#公交#', '--wait', '--json');
    expect(stderr).not.toMatch(/LLs|NFs|NaN/);
    expect(JSON.parse(stdout)).toMatchObject({ state: 'done', total: 8, done: 8 });
    expect(await versions()).toEqual([[8]]);
  });

  it("sets another model's rows beside the old, for a range in Beijing time", async () => {
    const range = ['--hashtag', '公交', '--from', '2025-01-01 08:02', '--to', '2025-01-01 08:05'];
    expect((await server.run('replay', ...range, '--model', await otherModel('second'), '--wait')).code).toBe(
      0,
    );
    expect(await versions()).toEqual([[11]]);
    const replayed = await sql(
      `select post_id from summaries where model_version like 'second@%' order by 1`,
    );
    expect(replayed.flat()).toEqual(['2', '3', '4']);
  });

  it('fails with no dead letter while the model is missing, and then resumes', async () => {
    const folder = await otherModel('third');
    const { version } = await describeModel(folder);
    const model = { folder: `${folder}-moved`, version };
    const { id } = await (await server.post('/v1/replays', { hashtag: '公交', model })).json();
    await expect
      .poll(() => server.get(`/v1/replays/${id}`), { timeout: 30_000 })
      .toMatchObject({ state: 'failed' });
    expect(await server.get('/v1/status')).toMatchObject({
      dead: 0,
      replays: [{ id, error: expect.stringContaining(version) }],
    });

    await rename(folder, model.folder);
    expect((await server.run('replay', '--resume', String(id), '--wait')).code).toBe(0);
    expect(await versions()).toEqual([[19]]);
  });
});

describe('after a stop', () => {
  it('has one row for each post that was acknowledged before kill -9', async () => {
    expect((await server.post('/v1/posts', postsOf('killed', 150))).status).toBe(202);
    await server.stop('SIGKILL');
    const query = `select count(*) as rows, count(distinct post_id) as posts from summary_versions where source = 'killed'`;
    const { stdout } = await zhaiyao(['sql', query, '--data', data, '--format', 'json']);
    expect(JSON.parse(stdout)[0].rows).toBeLessThan(150);

    server = await startServer(['--data', data]);
    await server.drained();
    expect(await sql(query)).toEqual([[150, 150]]);
    expect(await server.stop()).toBe(0);
  });

  it('asks for its token, tells a post in flight, and answers 503 when the log is full', async () => {
    await restart('SIGTERM', 'ingest', '--max-backlog', '2', '--token', 'secret');
    const headers = { authorization: 'Bearer secret' };
    expect((await server.post('/v1/posts', postsOf('held', 2))).status).toBe(401);
    expect((await server.post('/v1/posts', postsOf('held', 2), headers)).status).toBe(202);
    expect(await (await fetch(`${server.url}/v1/posts/held/1`, { headers })).json()).toMatchObject({
      state: 'in_flight',
    });

    const refused = await server.post('/v1/posts', postsOf('refused', 1), headers);
    expect([refused.status, refused.headers.get('retry-after')]).toEqual([503, '2']);
    const keys = [...postsOf('held', 2), ...postsOf('refused', 1), ...postsOf('killed', 1)];
    const progress = await server.post('/v1/posts/progress', { keys }, headers);
    expect(await progress.json()).toEqual({ in_flight: 2, unknown: 1, summarized: 1, dead: 0, deleted: 0 });
  });
});

describe('settings', () => {
  it('are all listed when bad', async () => {
    const { stderr, code } = await zhaiyao(['serve', '--port', 'x'], {
      DATABASE_URL: 'mysql://db',
      KAFKA_BROKERS: 'k',
    });
    expect(code).toBe(1);
    expect(stderr).toMatch(/--port[^]*DATABASE_URL[^]*KAFKA_BROKERS/);
  });

  it('allow no open address without a token, and no unknown app', async () => {
    const { stderr } = await zhaiyao(['serve', 'sumarizer', '--host', '0.0.0.0']);
    expect(stderr).toMatch(/sumarizer is not an app[^]*needs --token/);
  });
});
