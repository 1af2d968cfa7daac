import { once } from 'node:events';
import { createServer } from 'node:http';
import { pino } from 'pino';
import { afterEach, beforeEach, expect, it, vi } from 'vitest';
import { z } from 'zod';
import { feedNames, FeedRepository, openDatabase } from '#store';
import { createTestDatabase } from '../apps/console/src/test-database.fixture.js';
import { FeedPoller } from '../apps/ingest/src/feeds/feed-poller.js';
import { RSS } from '../apps/ingest/src/feeds/feeds.fixture.js';
import { feedSettings } from '../apps/ingest/src/feeds/settings.js';

let database, feeds, server, requests, pollers;
const until = (check) => vi.waitFor(check, { timeout: 60_000, interval: 50 });
const urlOf = (name) => `http://127.0.0.1:${server.address().port}/${name}`;
const keyOf = (name) => feedNames(new URL(urlOf(name))).shown;
const shown = async () => (await feeds.health()).map(({ source, posts }) => `${source} ${posts}`).sort();

async function startReplica(names) {
  const settings = z.object(feedSettings).parse({ feed: names.map((name) => `${name}=${urlOf(name)}`) });
  const poller = new FeedPoller(
    settings,
    feeds,
    { take: async (_, __, memory) => ({ added: 1, memory }) },
    pino({ enabled: false }),
  );
  pollers.push(poller);
  await poller.onApplicationBootstrap();
  return poller;
}

beforeEach(async () => {
  [requests, pollers] = [[], []];
  database = await openDatabase({ data: 'unused', databaseUrl: await createTestDatabase() });
  feeds = new FeedRepository(database.dataSource);
  server = createServer(({ url, headers }, response) => {
    const status = headers['if-none-match'] ? 304 : 200;
    requests.push(`${url} ${status}`);
    response.writeHead(status, { etag: '"1"' }).end(RSS);
  }).listen(0, '127.0.0.1');
  await once(server, 'listening');
});

afterEach(async () => {
  await Promise.all(pollers.map((poller) => poller.onModuleDestroy()));
  server.close();
  await database.close();
});

it("polls a shared feed once, and keeps each replica's own feeds", async () => {
  await Promise.all([startReplica(['a', 'shared']), startReplica(['shared', 'b'])]);
  await until(async () => expect(await shown()).toHaveLength(3));
  await startReplica([]);
  expect(await shown()).toEqual(['a 1', 'b 1', 'shared 1']);
  expect(requests.sort()).toEqual(['/a 200', '/b 200', '/shared 200']);
});

it('hands a feed on with its state, and shows one no longer once nobody lists it', async () => {
  const first = await startReplica(['a', 'shared']);
  await until(async () => expect(await shown()).toHaveLength(2));
  await startReplica(['shared']);
  await first.onModuleDestroy();
  await until(() => expect(requests.slice(2)).toEqual(['/shared 304']));
  expect(await shown()).toEqual(['shared 1']);

  await startReplica(['a']);
  await until(async () => expect(await shown()).toEqual(['a 1', 'shared 1']));
});

it('takes over from a replica that was killed or hangs, which can then save nothing', async () => {
  await feeds.lease('hung', [keyOf('a')]);
  const stale = await feeds.leased('hung', keyOf('a'));
  expect(await feeds.lease('early', [keyOf('a')])).toEqual([]);
  await startReplica(['a']);
  await until(async () => expect(await shown()).toEqual(['a 1']));

  await feeds.save('hung', { ...stale, posts: 99 });
  expect([await shown(), await feeds.leased('hung', keyOf('a'))]).toEqual([['a 1'], null]);
});
