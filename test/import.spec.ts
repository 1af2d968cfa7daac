import { execFile } from 'node:child_process';
import { once } from 'node:events';
import { createServer } from 'node:http';
import { json } from 'node:stream/consumers';
import { describe, expect, it, onTestFinished, vi } from 'vitest';
import { RSS } from '../apps/ingest/src/feeds/feeds.fixture.js';
import { startServer } from '../tools/page/local-server.js';
import { CLI, freePorts, ROOT } from '../tools/processes.js';

const LONG = '记者今天从市文旅局获悉，下月起，全市12家公共图书馆将延长开放时间至24点，并新增800个自习座位。';

const NO_CHANGES = { new: 0, unchanged: 0, revised: 0, deleted: 0, uncounted: 0 };
const CASES = 'libs/posts/fixtures/cases';

function zhaiyao(args, input = '') {
  return new Promise<{ code; stdout; stderr }>((resolve) => {
    const child = execFile(
      process.execPath,
      [CLI, ...args],
      { cwd: ROOT, env: { ...process.env, TZ: 'America/Chicago' } },
      (_, stdout, stderr) => resolve({ code: child.exitCode, stdout, stderr }),
    );
    child.stdin.end(input);
  });
}

async function listen(answer) {
  const server = createServer(answer).listen(0, '127.0.0.1');
  await once(server, 'listening');
  onTestFinished(() => server.close().closeAllConnections());
  return `http://127.0.0.1:${server.address().port}`;
}

describe('import', () => {
  it('waits out a busy server and a lost connection, and sends the same posts again', async () => {
    const requests = [];
    const url = await listen(async (request, response) => {
      const turn = requests.push([request.headers.authorization, await json(request)]);
      if (turn === 2) return request.socket.destroy();
      response.writeHead(turn === 1 ? 429 : 202, {
        'retry-after': '0.01',
        'content-type': 'application/json',
      });
      response.end(JSON.stringify({ ...NO_CHANGES, accepted: 1, new: 1, rejected: [], renamed: [] }));
    });
    expect(await zhaiyao(['import', '-', '--url', url, '--token', 'secret'], LONG)).toMatchObject({
      code: 0,
      stdout: '1 accepted, 0 rejected\nof the accepted: 1 new\n',
      stderr: expect.stringContaining('busy'),
    });
    expect(requests).toMatchObject(Array(4).fill(['Bearer secret', [{ text: LONG, from_file: true }]]));
  });

  it('sends nothing in a dry run, nor when a flag names no column of a later file', async () => {
    const answer = vi.fn((_, response) => response.end());
    const files = [
      `${CASES}/mc-bilibili-videos.csv`,
      `${CASES}/mc-xhs-notes.json`,
      '--url',
      await listen(answer),
    ];
    expect(await zhaiyao(['import', ...files, '--dry-run'])).toMatchObject({
      code: 0,
      stdout: expect.stringMatching(/text +<- desc.*default\/1100001 +2024-05-31 18:00 +林小满/s),
    });
    expect(await zhaiyao(['import', ...files, '--id-column', 'video_id'])).toMatchObject({
      code: 1,
      stderr: expect.stringMatching(/notes.json: --id-column video_id names no column/),
    });
    expect(answer).not.toHaveBeenCalled();
  });

  it('says what to do when there is no server, or no token', async () => {
    const [port] = await freePorts(1);
    const guarded = await listen((_, response) => response.writeHead(401).end());
    expect((await zhaiyao(['import', '-', '--url', `http://127.0.0.1:${port}`], LONG)).stderr).toContain(
      'zhaiyao serve',
    );
    expect((await zhaiyao(['import', '-', '--url', guarded], LONG)).stderr).toContain('--token');
  });
});

it('stores files and a feed once, through a second import and a restart', async () => {
  // With no validators, so that every poll brings the same item again.
  const feed = await listen((_, response) => response.end(RSS));
  const { url, server, close } = await startServer(
    '--beam',
    '1',
    '--feed',
    `rss=${feed}/`,
    '--feed-interval',
    '0.2',
  );
  onTestFinished(close);
  const status = async () => (await fetch(`${url}/v1/status`)).json();
  const args = [
    'import',
    'libs/posts/fixtures/weibo-search.csv',
    '-',
    '--url',
    url,
    '--source',
    'weibo',
    '--wait',
    '--json',
  ];

  for (const round of [1, 2]) {
    if (round === 2) await server.stop('SIGTERM').then(() => server.start());
    const started = new Date().toISOString();
    expect(await zhaiyao(args, `{"text": "${LONG}"}\n{broken\n`)).toEqual({
      code: 1,
      stdout: `${JSON.stringify({ accepted: 3, rejected: 1, stored: 3, dead: 0, ...NO_CHANGES, [round === 1 ? 'new' : 'unchanged']: 3, renamed: 0 })}\n`,
      stderr: expect.stringMatching(/^- line 2: not valid JSON/),
    });
    await vi.waitFor(async () => {
      const feeds = [{ healthy: true, posts: 1, polled_at: expect.toSatisfy((time) => time > started) }];
      expect(await status()).toMatchObject({ accepted: 4, stored: 4, feeds });
    }, 30_000);
  }
  const { items } = await (await fetch(`${url}/v1/summaries?q=试运行`)).json();
  expect(items).toMatchObject([
    { source: 'weibo', post_id: '9007199254740993', posted_at: '2024-05-31T23:30:00.000Z' },
  ]);

  const send = (input, ...flags) => zhaiyao(['import', '--url', url, '--wait', ...flags], input);
  expect(await send('', `${CASES}/excel-last-digit.csv`), 'posts that share an id').toEqual({
    code: 0,
    stdout: '3 accepted, 0 rejected, 3 stored, 0 dead\nof the accepted: 3 new\n',
    stderr: expect.stringMatching(/2 posts: kept under a derived id.*line 3/),
  });

  const awkward = ['@江城快报 开通了', "'=1+1", '-1a', '甲\r\n乙 &amp; <br>', '123456789012'];
  const body = JSON.stringify(awkward.map((text, id) => ({ id, text, author: '无', extra: { id } })));
  await fetch(`${url}/v1/posts`, { method: 'POST', body, headers: { 'content-type': 'application/json' } });
  const others = `id,text\n1,图书馆延长开放\n2,跨河大桥通车\n3,周六去看菊花展`;
  expect(await send(others, '-'), 'a file whose ids are those of other posts').toMatchObject({
    code: 1,
    stdout: '0 accepted, 0 rejected, 0 stored, 0 dead\n',
    stderr: expect.stringMatching(/replace 3 posts.*--source/),
  });

  await vi.waitFor(async () => expect(await status()).toMatchObject({ stored: 12 }), 30_000);
  const exported = async () => (await fetch(`${url}/v1/summaries/export`)).text();
  const before = await exported();
  expect((await send(before, '-')).stdout, 'our own export').toContain('0 new, 12 unchanged\n');
  expect(await exported()).toBe(before);
  expect((await send(others, '-', '--replace')).stdout).toContain('0 new, 3 revised');
});

it('summarizes with no server, in order, past a bad row', async () => {
  const rows = [
    LONG,
    '荷花开了[心]',
    '',
    'This post has no Chinese in it at all, only English.',
    `😀${LONG}`,
  ];
  const csv = ['id,text', ...rows.map((text, id) => `${id},"${text}"`)].join('\n');
  const { code, stdout, stderr } = await zhaiyao(['summarize', '-', '--beam', '1'], csv);
  const lines = stdout.trim().split('\n').map(JSON.parse);
  expect([code, stderr]).toEqual([1, '- line 4: text is empty\n']);
  expect(lines.map(({ id, method }) => `${id} ${method}`)).toEqual([
    '0 lccn',
    '1 verbatim',
    '3 skipped',
    '4 lccn',
  ]);
  expect(lines[1]).toMatchObject({ title: lines[1].summary, cut: false });
  expect(Object.keys(lines[0])).toEqual(expect.arrayContaining(['kind', 'tone']));
  for (const { text, summary, pieces } of lines) {
    const traced = pieces.map((piece) =>
      piece.copied ? [...text].slice(piece.start, piece.start + [...piece.text].length).join('') : piece.text,
    );
    expect(traced.join('')).toBe(summary);
  }
});
