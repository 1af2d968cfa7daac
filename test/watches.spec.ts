import { parseRssFeed } from 'feedsmith';
import { afterAll, beforeAll, expect, it } from 'vitest';
import { KEY, SECRET, startReceivers } from '../apps/monitor/src/channels/receivers.fixture.js';
import { startServer, temporaryFolder, until, zhaiyao } from './zhaiyao.fixture.js';

const FEED = `/v1/watches/${encodeURIComponent('地铁')}/feed.xml`;
let receivers, hook, stuck, data, environment, server;

const start = async () => (server = await startServer(['--data', data], environment));
const text = async (route) => (await fetch(server.url + route)).text();

beforeAll(async () => {
  receivers = await startReceivers();
  [hook, stuck] = [receivers.room('webhook'), receivers.room('dingtalk')];
  environment = {
    ZHAIYAO_CHANNEL: `my-hook=webhook:${hook.url},值班=dingtalk:${stuck.url}`,
    ZHAIYAO_CHANNEL_MY_HOOK_SECRET: SECRET,
  };
  data = await temporaryFolder();
  await start();
});
afterAll(() => receivers.close());

it('adds a watch in one command, and tests its channels', async () => {
  const channels = ['--channel', 'my-hook', '--channel', '值班'];
  const added = await zhaiyao(
    ['watch', 'add', '地铁', '地铁', 'OR', '公交', ...channels, '--brief', '8:00', '--url', server.url],
    environment,
  );
  expect(added).toMatchObject({ code: 0, stdout: expect.stringContaining(server.url + FEED) });
  const tested = await server.run('watch', 'test', '地铁');
  expect(tested).toMatchObject({ code: 1, stdout: 'my-hook: sent\n值班: error 310000: sign not match\n' });
  expect(hook.calls.pop().body).toMatchObject({ watch: '地铁', type: 'test', items: [] });
});

it.each([
  [{ query: '(地铁' }, 400, 'at character 1'],
  [{ channels: ['ops'] }, 400, 'no channel named ops: the monitor has my-hook, 值班'],
  [{ channels: ['ops=webhook:http://a.example/TOKEN'] }, 400, "a channel's name"],
  [{ brief: '24:00' }, 400, '08:00'],
  [{ name: 'a/b' }, 400, "a watch's name"],
  [{ name: '地铁' }, 409, 'already'],
])('refuses %j', async (fields, statusCode, message) => {
  const answer = await server.post('/v1/watches', { name: 'other', query: '公交', ...fields });
  expect(await answer.json()).toMatchObject({ statusCode, message: expect.stringContaining(message) });
});

it('delivers an alert under one id through a receiver that is down and kill -9, and shows no secret', async () => {
  hook.tried.length = 0;
  hook.answer = (response) => response.writeHead(503, { 'retry-after': '1' }).end();
  const post = { source: 'weibo', id: '1', author: '市交通局', url: 'https://weibo.example/1' };
  await server.post('/v1/posts', [
    { ...post, text: '【地铁十八号线今天开通】全程票价七元，首班车六点发车。' },
  ]);
  await until(async () =>
    expect((await server.get('/v1/status')).channels).toContainEqual(
      expect.objectContaining({ name: 'my-hook', waiting: 1, error: 'HTTP 503' }),
    ),
  );
  const shown = [
    await text('/metrics'),
    (await server.run('status')).stdout,
    await text('/v1/watches'),
    server.log(),
  ];
  expect(shown[0]).toContain('zhaiyao_channel_waiting{channel="my-hook"} 1');
  expect(shown[1]).toMatch(/my-hook .* failed .* HTTP 503/);
  expect(shown.join()).not.toMatch(new RegExp(`${KEY}|${SECRET}|room\\d`));

  await server.stop('SIGKILL');
  delete hook.answer;
  await start();
  await until(() => expect(hook.taken()).toHaveLength(1));
  expect(hook.taken()[0]).toEqual(hook.tried[0]);
  expect(hook.taken()[0].items).toMatchObject([
    { title: '地铁十八号线今天开通', url: post.url, post_id: '1' },
  ]);
});

it('gives the story in RSS and the brief until its post is deleted', async () => {
  expect(parseRssFeed(await text(FEED)).items).toMatchObject([{ link: 'https://weibo.example/1' }]);
  const brief = await server.run('brief', '--watch', '地铁');
  expect(brief.stdout).toMatch(/## 1\. 地铁十八号线今天开通\n\n.*\[原帖\]\(https:\/\/weibo.example\/1\)/);
  expect(await text('/v1/brief?format=html&language=en')).toContain('1 post in 1 story.');
  await fetch(`${server.url}/v1/posts/weibo/1`, { method: 'DELETE' });
  expect((await text(FEED)) + (await text('/v1/brief'))).not.toContain('十八号线');
  expect((await server.run('watch', 'remove', '地铁')).code).toBe(0);
  expect((await fetch(server.url + FEED)).status).toBe(404);
});
