import { describe, expect, it } from 'vitest';

export const connection = (session) =>
  describe('the connection', () => {
    const { open, see, send } = session;

    it('keeps seven tabs live, though a browser has six connections', async () => {
      const tabs = await Promise.all(Array.from({ length: 7 }, () => session.page.context().newPage()));
      await Promise.all(tabs.map((tab) => tab.goto(`${session.zhaiyao.url}/?query=标签页`)));
      await Promise.all(tabs.map((tab) => tab.waitForSelector('#notice')));
      await send({ text: '七个标签页都在' });
      for (const tab of tabs) expect(await tab.textContent('.line')).toBe('七个标签页都在');
      await Promise.all(tabs.map((tab) => tab.close()));
    });

    it('says that a server that hangs is disconnected', async () => {
      await open();
      await see('#connection', 'Live');
      process.kill(session.zhaiyao.server.pid, 'SIGSTOP');
      await see('#connection', 'Disconnected').finally(() =>
        process.kill(session.zhaiyao.server.pid, 'SIGCONT'),
      );
      await see('#connection', 'Live');
    });

    it('catches up after a restart', async () => {
      const { page, zhaiyao } = session;
      await zhaiyao.server.stop('SIGTERM');
      await see('#offline');
      await page.route('**/changes*', (route) => route.abort());
      await zhaiyao.server.start();
      await send({ id: 'missed', text: '断线期间的帖子' });
      await expect
        .poll(async () => (await (await session.call('GET', '/v1/posts/default/missed')).json()).state, {
          timeout: 30_000,
        })
        .toBe('summarized');
      await page.unrouteAll();
      await see('.card', '断线期间的帖子');
      await see('#connection', 'Live');
    });
  });
