import { once } from 'node:events';
import { createServer } from 'node:http';
import { text } from 'node:stream/consumers';
import { afterAll, beforeAll, beforeEach, expect, it } from 'vitest';
import { openDatabase, SummaryRepository } from '#store';
import { summarized } from '../../apps/console/src/console.fixture.js';
import { launchChromium, startServer } from '../../tools/page/local-server.js';

export const TOKEN = 'a-token-for-the-page-test';
export const READ_TOKEN = 'a-token-that-only-reads';
export const MARKUP = '<script>alert(1)</script><img src=x onerror=alert(2)>"100%"';
export const DESKTOP = { width: 1240, height: 860 };
export const PHONE = { width: 360, height: 740 };

/** A webhook that takes what is sent to /team, and fails at any other path. */
async function startReceiver(received) {
  const server = createServer(async (request, response) => {
    const body = await text(request);
    if (request.url === '/team') received.push(JSON.parse(body));
    response.writeHead(request.url === '/team' ? 200 : 503).end();
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  return server;
}

/** One server and one browser tab, which the topics' tests share. */
export function useSession(flags, topics) {
  const troubles = [];
  let browser;
  let receiver;
  const session = {
    zhaiyao: undefined,
    page: undefined,
    received: [],
    async newTab(password = TOKEN) {
      const context = await browser.newContext({ locale: 'en', httpCredentials: { username: '', password } });
      context.on('weberror', (error) => troubles.push(error.error().message));
      context.on('dialog', (dialog) => troubles.push(dialog.message()));
      context.on('console', (line) => line.text().includes('Content Security') && troubles.push(line.text()));
      context.on(
        'request',
        (request) => request.url().startsWith(session.zhaiyao.url) || troubles.push(request.url()),
      );
      return context.newPage();
    },
    open: (parameters = {}) =>
      session.page.goto(`${session.zhaiyao.url}/?${new URLSearchParams({ lang: 'en', ...parameters })}`),
    see: (selector, hasText?) => session.page.locator(selector, { hasText }).first().waitFor(),
    countIs: (selector, count) =>
      expect.poll(() => session.page.locator(selector).count(), { timeout: 30_000 }).toBe(count),
    texts: (selector) => session.page.locator(selector).allTextContents(),
    parameter: (name) => new URL(session.page.url()).searchParams.get(name),
    focused: () => session.page.locator(':focus'),
    async search(query) {
      await session.page.fill('#search [name=query]', query);
      await session.page.keyboard.press('Enter');
    },
    async fitsAPhone() {
      await session.page.setViewportSize(PHONE);
      expect(await session.page.evaluate('document.documentElement.scrollWidth')).toBe(PHONE.width);
    },
    call: (method, route, body?) =>
      fetch(session.zhaiyao.url + route, {
        method,
        headers: { authorization: `Bearer ${TOKEN}` },
        body: JSON.stringify(body),
      }),
    send: (...posts) => session.call('POST', '/v1/posts', posts),
    /** Straight into the embedded database, for tests that must not depend on what the model makes of a post. */
    async store(...posts) {
      const options = `host=${encodeURIComponent(session.zhaiyao.socket)}&options=-c%20default_transaction_read_only=off`;
      const database = await openDatabase({
        data: 'unused',
        databaseUrl: `postgresql://postgres@localhost:5432/postgres?${options}`,
      });
      await new SummaryRepository(database.dataSource).store(posts.map(summarized));
      await database.close();
    },
  };

  beforeAll(async () => {
    receiver = await startReceiver(session.received);
    const channels = ['team', 'down'].flatMap((name) => [
      '--channel',
      `${name}=webhook:http://127.0.0.1:${receiver.address().port}/${name}`,
    ]);
    const tokens = ['--token', TOKEN, '--read-token', READ_TOKEN];
    [browser, session.zhaiyao] = await Promise.all([
      launchChromium(),
      startServer(...tokens, ...channels, ...(await flags())),
    ]);
    session.page = await session.newTab();
  });
  beforeEach(() => session.page.setViewportSize(DESKTOP));
  afterAll(async () => {
    await browser?.close();
    await session.zhaiyao?.close();
    receiver?.close();
  });

  for (const topic of topics) topic(session);
  it('ran no script of a post, and asked nothing of another site', () => expect(troubles).toEqual([]));
}
