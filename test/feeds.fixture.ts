import { once } from 'node:events';
import { createServer } from 'node:http';
import { afterAll, expect } from 'vitest';
import { connected } from './upgrade/upgrade-suite.fixture.js';
import { until } from './zhaiyao.fixture.js';

const servers = [];
afterAll(() => servers.forEach((server) => server.close().closeAllConnections()));

/** Serves each document at /SECRET/name, with an ETag if `tags` has one. Both may change meanwhile. */
export async function serveFeeds(documents, tags = {}) {
  const server = createServer(({ url, headers }, response) => {
    const [, name] = /^\/SECRET\/([^?]*)/.exec(url);
    const etag = tags[name];
    const status = etag && headers['if-none-match'] === etag ? 304 : 200;
    response.writeHead(status, { 'content-type': 'text/xml', ...(etag && { etag }) }).end(documents[name]);
  }).listen(0, '127.0.0.1');
  servers.push(server);
  await once(server, 'listening');
  return (name) => `http://127.0.0.1:${server.address().port}/SECRET/${name}?cookie=SECRET&pwd=SECRET`;
}

/** Waits until each feed has been polled from start to end, and its posts have been stored. */
export async function polled(server, feedCount) {
  for (let round = 0; round < 2; round++) {
    const start = new Date().toISOString();
    await until(async () => {
      const { feeds } = await server.get('/v1/status');
      expect(feeds.filter((feed) => feed.polled_at > start)).toHaveLength(feedCount);
    });
  }
  await server.drained();
}

/** The private tables that hold the word, as text or as bytes. */
export const tablesWith = (config, word) =>
  connected(config, async (client) => {
    const found = [];
    const { rows } = await client.query(
      `select tablename from pg_tables where schemaname = 'zhaiyao_private'`,
    );
    for (const { tablename } of rows) {
      const { rowCount } = await client.query(
        `select from zhaiyao_private.${tablename} r where r::text ~ $1`,
        [`${word}|${Buffer.from(word).toString('hex')}`],
      );
      if (rowCount > 0) found.push(tablename);
    }
    return found;
  });
