import { once } from 'node:events';
import { createServer } from 'node:http';
import { pino } from 'pino';
import { afterEach, describe, expect, it, onTestFinished, vi } from 'vitest';
import { z } from 'zod';
import { feedAddresses } from './feed-address.js';
import { feedItems } from './feed-items.js';
import { FeedPoller, pauseSeconds } from './feed-poller.js';
import { MAX_FEED_BYTES } from './fetch-feed.js';
import { RSS } from './feeds.fixture.js';
import { feedSettings } from './settings.js';

describe('feedItems', () => {
  const atom = `<feed xmlns="http://www.w3.org/2005/Atom"><title>快报</title><author><name>江城快报</name></author>
    <entry><id>https://example.com/1</id><link rel="self" href="https://example.com/self"/><link href="https://example.com/1"/>
    <content type="html">&lt;p&gt;#地铁#今天开通&lt;/p&gt;&lt;p&gt;票价&amp;lt;5元[鼓掌]&lt;/p&gt;</content>
    <published>2024-05-31T10:00:00Z</published></entry></feed>`;
  const item = { id: 'https://example.com/1', url: 'https://example.com/1' };
  const text = '#地铁#今天开通\n票价<5元[鼓掌]';
  const json = JSON.stringify({
    version: 'https://jsonfeed.org/version/1.1',
    title: '快报',
    authors: [{ name: '江城快报' }],
    items: [{ ...item, content_text: text, date_published: '2024-05-31T10:00:00Z' }],
  });

  it.each([
    ['RSS', RSS],
    ['Atom', atom],
    ['JSON Feed', json],
  ])('reads %s', (_, body) => {
    expect(feedItems(body)).toEqual([
      { ...item, text, author: '江城快报', created_at: expect.stringContaining('10:00:00') },
    ]);
  });
});

it('keeps secrets out of what is shown and stored', () => {
  const urls = ['https://me:p%40ss@example.com/?keyword=a&key=1', 'https://example.com/?keyword=a&key=2'];
  expect(feedAddresses(urls.map((url) => ({ url })))).toMatchObject([
    {
      shown: 'https://example.com/?keyword=a&key=***',
      source: 'example.com/?keyword=a&key=***',
      authorization: `Basic ${btoa('me:p@ss')}`,
    },
    { shown: 'https://example.com/?keyword=a&key=***#2' },
  ]);
});

it('backs off up to an hour, and for as long as the server asks', () => {
  expect([0, 1, 2, 2000].map((failures) => pauseSeconds(60, failures))).toEqual([60, 120, 240, 3600]);
  expect(pauseSeconds(60, 1, 900)).toBe(900);
});

describe('FeedPoller', () => {
  let stop;
  afterEach(() => stop().then(() => vi.unstubAllEnvs()));

  /** Polls a local server, and gives the state that was saved after each poll. */
  async function poll(answer, acceptNew = async (posts) => posts.length, feedTimeout = 30) {
    const server = createServer(answer).listen(0, '127.0.0.1');
    await once(server, 'listening');
    const saved = [];
    const feeds = {
      unlistOthers: async () => {},
      lease: async (_, urls) => urls,
      release: async () => {},
      leased: async () => ({ failures: 0, posts: 0, ...saved.at(-1) }),
      save: async (_, state) => saved.push(state),
    };
    const feed = [`news=http://127.0.0.1:${server.address().port}/feed?a=b`];
    const settings = z.object(feedSettings).parse({ feed, feedInterval: 0.1, feedTimeout });
    const poller = new FeedPoller(settings, feeds, { acceptNew }, pino({ enabled: false }));
    await poller.onApplicationBootstrap();
    stop = async () => {
      await poller.onModuleDestroy();
      server.close().closeAllConnections();
    };
    return (count) => vi.waitUntil(() => saved.length >= count && saved.slice(0, count), 30_000);
  }

  it('asks conditionally, but only once the bus has taken the posts', async () => {
    const acceptNew = vi.fn().mockRejectedValueOnce(new Error('the bus is full')).mockResolvedValue(1);
    const states = await poll((request, response) => {
      response.writeHead(request.headers['if-none-match'] === '"1"' ? 304 : 200, { etag: '"1"' }).end(RSS);
    }, acceptNew);
    expect(await states(3)).toMatchObject([
      { failures: 1, error: 'the bus is full', posts: 0 },
      { failures: 0, error: null, posts: 1 },
      { failures: 0, posts: 1 },
    ]);
    expect(acceptNew).toHaveBeenCalledTimes(2);
    expect(acceptNew.mock.lastCall[0]).toMatchObject([
      { source: 'news', created_at: '2024-05-31T10:00:00.000Z' },
    ]);
  });

  it('reads the encoding that a feed declares', async () => {
    const acceptNew = vi.fn().mockResolvedValue(1);
    const gbk =
      '<?xml version="1.0" encoding="GBK"?><rss version="2.0"><channel><item><title>\xd6\xd0\xce\xc4</title></item></channel></rss>';
    await (
      await poll((_, response) => response.end(gbk, 'latin1'), acceptNew)
    )(1);
    expect(acceptNew.mock.lastCall[0]).toMatchObject([{ text: '中文' }]);
  });

  it.each([
    ['', 'HTTP 502'],
    ['example.com, 127.0.0.1', 'HTTP 404'],
  ])(
    'goes through the proxy of the environment, unless no_proxy (%j) names the host',
    async (hosts, error) => {
      const proxy = createServer((_, response) => response.writeHead(502).end()).listen(0, '127.0.0.1');
      await once(proxy, 'listening');
      onTestFinished(() => void proxy.close());
      vi.stubEnv('http_proxy', `http://127.0.0.1:${proxy.address().port}`).stubEnv('no_proxy', hosts);
      const states = await poll((_, response) => response.writeHead(404).end());
      expect(await states(1)).toMatchObject([{ error: expect.stringContaining(error) }]);
    },
  );

  it('names a proxy variable that is no address', async () => {
    vi.stubEnv('https_proxy', '127.0.0.1:7890');
    const states = await poll((_, response) => response.end(RSS));
    expect(await states(1)).toMatchObject([{ error: expect.stringContaining('HTTPS_PROXY must be') }]);
  });

  it.each([
    ['HTTP 503', (response) => response.writeHead(503).end()],
    ['Unrecognized feed format', (response) => response.end('<html></html>')],
    ['limit of 16 MB', (response) => response.write(Buffer.alloc(MAX_FEED_BYTES + 1))],
    ['no answer in 0.2 s', (response) => response.write('<rss>'), 0.2],
  ])('records the fault "%s"', async (cause, answer, timeout?) => {
    const states = await poll((_, response) => answer(response), undefined, timeout);
    expect(await states(1)).toMatchObject([{ failures: 1, error: expect.stringContaining(cause) }]);
  });
});
