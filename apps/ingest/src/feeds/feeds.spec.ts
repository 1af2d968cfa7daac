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

it('shows only the host and a hash, which outlasts a change of the login or the key', () => {
  const [first, rotated, other, long] = feedAddresses(
    [
      'https://me:p%40ss@example.com:8443/SECRET?cookie=SECRET&key=1',
      'https://:SECRET@example.com:8443/SECRET?cookie=SECRET&key=2',
      'https://example.com:8443/SECRET2?cookie=SECRET&key=1',
      `https://${'long.'.repeat(30)}example.com/`,
    ].map((url) => ({ url })),
  );
  expect(first).toMatchObject({
    shown: expect.stringMatching(/^example\.com:8443~[\da-f]{12}$/),
    source: first.shown.replace(':8443', ''),
    authorization: `Basic ${btoa('me:p@ss')}`,
  });
  expect(rotated).toMatchObject({
    shown: `${first.shown}#2`,
    source: first.source,
    authorization: `Basic ${btoa(':SECRET')}`,
  });
  expect(other.source).not.toBe(first.source);
  expect(long.source).toHaveLength(100);
});

it('backs off up to an hour, and for as long as the server asks', () => {
  expect([0, 1, 2, 2000].map((failures) => pauseSeconds(60, failures))).toEqual([60, 120, 240, 3600]);
  expect(pauseSeconds(60, 1, 900)).toBe(900);
});

describe('FeedPoller', () => {
  let stop;
  afterEach(() => stop().then(() => vi.unstubAllEnvs()));

  /** Polls a local server, and gives the state that was saved after each poll. */
  async function poll(answer, acceptNew = async (items) => items.length, feedTimeout = 30) {
    const server = createServer(answer).listen(0, '127.0.0.1');
    await once(server, 'listening');
    const saved = [];
    const feeds = {
      moveFirstRelease: async () => {},
      unlistOthers: async () => {},
      lease: async (_, urls) => urls,
      release: async () => {},
      leased: async () => ({ failures: 0, posts: 0, ...saved.at(-1) }),
      save: async (_, state) => saved.push(state),
    };
    const feed = [`news=http://127.0.0.1:${server.address().port}/feed?a=b`];
    const settings = z.object(feedSettings).parse({ feed, feedInterval: 0.1, feedTimeout });
    const take = async (body, _, memory) => ({ added: await acceptNew(feedItems(body)), memory });
    const poller = new FeedPoller(settings, feeds, { take }, pino({ enabled: false }));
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
    expect(acceptNew.mock.lastCall[0]).toMatchObject([{ id: 'https://example.com/1' }]);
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
    ['HTTP 503', (response) => response.writeHead(503, 'no /SECRET here').end()],
    ['not a valid JSON Feed', (response) => response.end('{"self": SECRET}')],
    ['Invalid feed format', (response) => response.end('<rss version="2.0"><channel><link href="SECRET')],
    ['is not in utf-8', (response) => response.end(`<rss>${'\xd6\xd0\xce\xc4'.repeat(20)}</rss>`, 'latin1')],
    ['Unrecognized feed format', (response) => response.end('<html></html>')],
    ['limit of 16 MB', (response) => response.write(Buffer.alloc(MAX_FEED_BYTES + 1))],
    ['no answer in 0.2 s', (response) => response.write('<rss>'), 0.2],
  ])('records the fault "%s"', async (cause, answer, timeout?) => {
    const states = await poll((_, response) => answer(response), undefined, timeout);
    expect(await states(1)).toMatchObject([{ failures: 1, error: expect.stringContaining(cause) }]);
    expect(JSON.stringify(await states(1))).not.toContain('SECRET');
  });
});
