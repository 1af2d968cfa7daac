import { pino } from 'pino';
import { Registry } from 'prom-client';
import { afterAll, afterEach, beforeAll, beforeEach, describe, expect, it } from 'vitest';
import { alertSchema, briefSchema } from '#contracts';
import { BriefService } from '#pipeline';
import * as store from '#store';
import { summarized } from '../../../../libs/store/src/summarized.fixture.js';
import { BatchListeners } from '../batch.js';
import { Channel } from '../channels/channel.js';
import { SECRET, startReceivers } from '../channels/receivers.fixture.js';
import { MonitorService } from '../monitor.service.js';
import { Alerter } from './alerter.js';
import { Sender } from './sender.js';

const HOUR = 3_600_000;
const BRIDGE = '网传东湖大桥今晨发生垮塌，多辆汽车坠入湖中，现场交通已经中断';
const DENIAL = '警方辟谣：网传东湖大桥今晨发生垮塌、多辆汽车坠入湖中的消息不实';
const METRO = '地铁十八号线今天正式开通运营，全程票价七元，首班车六点发车';

/** Texts that share no pair of characters, so that each is a story. */
const unrelated = (index, length = 24) =>
  String.fromCharCode(...Array.from({ length }, (_, at) => 0x5000 + index * 40 + at));

/** The monitor's parts on a real database, with the clock moved by hand. */
export function watchesSuite(open) {
  let database, receivers, monitor, sender, watches, channelStore, schedule, briefs, channels, posted;
  const query = (sql, ...parameters) => database.dataSource.query(sql, parameters);
  const repository = (Repository) => new Repository(database.dataSource);

  beforeAll(async () => {
    [database, receivers] = await Promise.all([open(), startReceivers()]);
    [watches, channelStore, schedule] = [
      store.WatchRepository,
      store.ChannelRepository,
      store.ScheduleRepository,
    ].map(repository);
    const [listeners, stories] = [new BatchListeners(), repository(store.StoryRepository)];
    new Alerter(listeners);
    monitor = new MonitorService(repository(store.FollowerRepository), stories, listeners);
    briefs = new BriefService(stories, repository(store.SearchRepository), watches);
    const [log, metrics] = [pino({ enabled: false }), { registry: new Registry() }];
    sender = new Sender(database, repository(store.OutboxRepository), channelStore, briefs, log, metrics);
  });
  beforeEach(() => void ([channels, posted] = [[], []]));
  afterEach(async () => {
    await query('delete from zhaiyao_private.watches');
    await remove(...posted);
  });
  afterAll(async () => {
    receivers.close();
    await database.close();
  });

  let serial = 0;
  async function channel(kind = 'webhook') {
    const room = Object.assign(receivers.room(kind), { name: `c${++serial}` });
    channels.push(new Channel({ name: room.name, kind, url: new URL(room.url) }, SECRET));
    await channelStore.start(channels, 0);
    return room;
  }
  const define = (text, rooms, more = {}) =>
    watches.save(
      {
        name: 'w',
        query: text,
        channels: rooms.map(({ name }) => name),
        brief: null,
        language: 'zh',
        ...more,
      },
      true,
    );
  async function watch(text, kind = 'webhook', more = {}) {
    const room = await channel(kind);
    await define(text, [room], more);
    return room;
  }

  async function catchUp() {
    while (await monitor.step());
  }
  /** Stores posts as the pipeline does, and gives their ids. */
  async function accept(...given) {
    const posts = given.map((fields) => ({
      source: 'test',
      id: `p${++serial}`,
      author: `作者${serial}`,
      url: null,
      created_at: new Date(Date.now() - 1000).toISOString(),
      ...(typeof fields === 'string' ? { text: fields } : fields),
    }));
    const sendings = posts.map((post) => ({ post, acceptedAt: Date.now() }));
    const admitted = await repository(store.HistoryRepository).admit(sendings);
    const rows = admitted
      .filter(({ wantsSummary }) => wantsSummary)
      .map(({ post }) => ({
        post,
        prepared: { headline: null, hashtags: [], fingerprint: post.text },
        summary: { ...summarized(post.id).summary, summary: post.text, title: post.text, keywords: [] },
      }));
    await repository(store.SummaryRepository).store(rows);
    posted.push(...posts.map(({ id }) => id));
    return posts.map(({ id }) => id);
  }
  async function post(...given) {
    const ids = await accept(...given);
    await catchUp();
    return ids;
  }
  const remove = (...ids) =>
    repository(store.DeletionRepository).delete(ids.map((id) => ({ source: 'test', id })));

  /** As if every wait had passed: each channel sends until it fails or has nothing left. */
  async function deliver() {
    await query(`update zhaiyao_private.alerts set changed_at = changed_at - interval '5 s' where gathering`);
    await query(`update zhaiyao_private.messages set due_at = now() where state = 'waiting'`);
    await schedule.releaseGathered();
    for (const one of channels) {
      do await query('update zhaiyao_private.channels set busy_until = now()');
      while (await sender.sendNext(one));
    }
  }
  const told = (room) =>
    room.taken().map(({ items }) => items.map(({ reason, post_id: id }) => `${reason} ${id}`));
  const healthOf = async (room) => (await channelStore.health()).find(({ name }) => name === room.name);
  const down = (response) => response.writeHead(503).end();

  describe('a watch', () => {
    it('alerts once for each story, in one message, and again when it surges or is denied', async () => {
      const room = await watch('东湖 OR 地铁');
      const [bridge] = await post(BRIDGE, unrelated(0));
      const [metro] = await post(METRO);
      await post(BRIDGE);
      await deliver();
      expect(told(room)).toEqual([[`new ${bridge}`, `new ${metro}`]]);
      expect(room.taken()[0]).toMatchObject({
        watch: 'w',
        items: [{ title: BRIDGE, authors: 2 }, { authors: 1 }],
      });

      await post(...Array(7).fill(BRIDGE), ...Array(20).fill({ text: METRO, author: '同一人' }));
      await deliver();
      expect(room.taken()).toHaveLength(1);
      const [tenth] = await post(BRIDGE);
      await deliver();
      await post(...Array(18).fill(BRIDGE));
      await deliver();
      const [denial] = await post(DENIAL);
      await deliver();
      await post(DENIAL, BRIDGE);
      await deliver();
      expect(told(room).slice(1)).toEqual([[`surge ${tenth}`], [`denial ${denial}`]]);
      const alerts = (await watches.alerts('w', 9)).map((alert) => alertSchema.parse(alert));
      expect(alerts.map(({ reason }) => reason)).toEqual(['denial', 'surge', 'new', 'new']);
      expect(alerts[0].deliveries).toEqual([{ channel: room.name, state: 'sent', error: null }]);
    });

    it('gives one alert for a story that breaks all at once, and shows a denial beside its rumour', async () => {
      const room = await watch('交通已经中断');
      const [first] = await post(BRIDGE);
      await post(...Array(30).fill(BRIDGE));
      const [denial] = await post(DENIAL);
      await deliver();
      expect(told(room)).toEqual([[`new ${first}`]]);
      expect(room.taken()[0].items[0]).toMatchObject({
        authors: 32,
        denial: { post_id: denial, title: DENIAL },
      });
    });

    it('tells of a denial that does not match', async () => {
      const room = await watch('author:路人');
      await post({ text: BRIDGE, author: '路人' });
      await deliver();
      const [denial] = await post(DENIAL);
      await deliver();
      expect(told(room)[1]).toEqual([`denial ${denial}`]);
    });

    it('holds an alert while others come, but for no more than 25 s', async () => {
      await watch('地铁');
      await post(METRO);
      await query(`update zhaiyao_private.alerts set changed_at = now() + interval '1 hour'`);
      expect((await schedule.due()).alerts).toBe(false);
      await query(`update zhaiyao_private.alerts set raised_at = now() - interval '25 s'`);
      expect((await schedule.due()).alerts).toBe(true);
    });

    it("is silent on old posts, replays, the first release's rows and new likes of a stale post", async () => {
      const stale = {
        text: `地铁${unrelated(1)}`,
        author: '甲',
        created_at: new Date(Date.now() - 72 * HOUR).toISOString(),
      };
      const [id] = await accept(stale);
      await query(`update zhaiyao_private.summaries set accepted_at = posted_at where post_id = $1`, id);
      await catchUp();
      const room = await watch('地铁');
      const [, , replayed, released] = await accept(
        { text: METRO, created_at: new Date(Date.now() - 25 * HOUR).toISOString() },
        { text: METRO, created_at: null, from_file: true },
        METRO,
        METRO,
      );
      const [{ id: replay }] = await query(
        `insert into zhaiyao_private.replays (request, state) values ('{}', 'done') returning id`,
      );
      await query('update zhaiyao_private.summaries set replay_id = $2 where post_id = $1', replayed, replay);
      await query('update zhaiyao_private.summaries set accepted_at = null where post_id = $1', released);
      await accept({ ...stale, id, likes: 9 });
      await catchUp();
      await deliver();
      expect(room.tried).toEqual([]);
      const [live] = await post({ text: METRO, created_at: null });
      await deliver();
      expect(told(room)).toEqual([[`new ${live}`]]);
    });

    it('forgets a deleted post, in alerts that wait and in past ones', async () => {
      const room = await watch('东湖 OR 地铁');
      const [first, second, metro] = await post(BRIDGE, BRIDGE, METRO);
      room.answer = down;
      await deliver();
      await remove(first, metro);
      delete room.answer;
      await deliver();
      expect(told(room)).toEqual([[`new ${second}`]]);
      await remove(second);
      expect(await watches.alerts('w', 9)).toEqual([]);

      room.answer = down;
      const [last] = await post(METRO);
      await deliver();
      await remove(last);
      room.tried.length = 0;
      await deliver();
      expect([room.tried, (await healthOf(room)).waiting]).toEqual([[], 0]);
    });

    it('remembers what it has told when it is changed, and drops what waits for a channel that it lost', async () => {
      const [kept, lost] = [await channel(), await channel()];
      await define('地铁', [kept, lost]);
      lost.answer = down;
      await post(METRO);
      await deliver();
      await define('地铁 OR 东湖', [kept]);
      const [, bridge] = await post(METRO, BRIDGE);
      await deliver();
      expect(told(kept)[1]).toEqual([`new ${bridge}`]);
      expect([lost.tried.length, (await healthOf(lost)).waiting]).toEqual([1, 0]);
    });
  });

  describe('the outbox', () => {
    it('repeats a message under its id until it is taken, while other channels go on', async () => {
      const [failing, sound] = [await channel(), await channel()];
      await define('source:test', [failing, sound]);
      failing.answer = down;
      for (const text of [BRIDGE, METRO, unrelated(0)]) {
        await post(text);
        await deliver();
      }
      expect(sound.taken()).toHaveLength(3);
      expect(await healthOf(failing)).toMatchObject({
        waiting: 3,
        failures: 3,
        error: 'HTTP 503',
        sent_at: null,
      });
      expect((await watches.alerts('w', 1))[0].deliveries).toContainEqual({
        channel: failing.name,
        state: 'waiting',
        error: 'HTTP 503',
      });
      delete failing.answer;
      await deliver();
      expect(failing.tried.slice(0, 4)).toEqual(Array(4).fill(failing.taken()[0]));
      expect(told(failing).map(({ length }) => length)).toEqual([1, 2]);
      expect(await healthOf(failing)).toMatchObject({ waiting: 0, failures: 0, error: null });
    });

    it('lets later alerts pass a message that the receiver chokes on, and gives that up after a week', async () => {
      const room = await watch('source:test');
      room.answer = (response) =>
        response.writeHead(JSON.stringify(room.tried.at(-1)).includes('东湖') ? 500 : 200).end();
      await post(BRIDGE);
      await deliver();
      await post(METRO);
      await query(`update zhaiyao_private.messages set created_at = now() - interval '8 days'`);
      await deliver();
      await query(`update zhaiyao_private.messages set due_at = now() + interval '1 minute'`);
      await query('update zhaiyao_private.channels set busy_until = now()');
      await sender.sendNext(channels[0]);
      expect(room.tried.at(-1).items[0].title).toBe(METRO);
      await schedule.sweep();
      expect(await healthOf(room)).toMatchObject({ waiting: 0, given_up: 1 });
    });

    it("divides what is too long, and loses no story to another that a service's filter refuses", async () => {
      const [wecom, dingtalk] = [await channel('wecom'), await channel('dingtalk')];
      await define('source:test', [wecom, dingtalk]);
      const texts = Array.from({ length: 30 }, (_, index) => unrelated(index, 40));
      await post(...texts.slice(0, 4), `违禁${unrelated(31)}`, ...texts.slice(4));
      for (let round = 0; round < 20 && (await healthOf(dingtalk)).waiting > 0; round++) await deliver();
      expect(wecom.tried).toHaveLength(2);
      for (const room of [wecom, dingtalk]) {
        const all = room.calls.map(({ raw }) => raw).join();
        expect(texts.map((text) => all.split(text).length - 1)).toEqual(Array(30).fill(1));
      }
      expect(await healthOf(dingtalk)).toMatchObject({ waiting: 0, given_up: 1 });
    });

    it('lets one sender at a time use a channel, at the pace of its service', async () => {
      const room = await watch('地铁', 'wecom');
      await repository(store.OutboxRepository).requestTests('w', [room.name, room.name]);
      await Promise.all([sender.sendNext(channels[0]), sender.sendNext(channels[0])]);
      expect(room.tried).toHaveLength(1);
      const [{ paced }] = await query(
        `select busy_until - sent_at >= interval '3 s' as paced from zhaiyao_private.channels where name = $1`,
        room.name,
      );
      expect(paced).toBe(true);
    });

    it('keeps the alerts of a channel that the monitor no longer has, and says so', async () => {
      const room = await watch('地铁');
      await channelStore.start([], 0);
      await post(METRO);
      expect(await channelStore.offered()).toEqual([]);
      expect(await healthOf(room)).toMatchObject({
        waiting: 1,
        error: expect.stringContaining('started without'),
      });
    });
  });

  describe('the daily brief', () => {
    it('is due at the next such time in Beijing', async () => {
      await watch('地铁', 'webhook', { brief: '07:30' });
      const next = (await watches.find('w')).next_brief_at;
      expect(next).toMatch(/T23:30:00.000Z$/);
      expect(Math.ceil((Date.parse(next) - Date.now()) / (24 * HOUR))).toBe(1);
    });

    it('goes once, however many monitors raise it, and covers the days that they missed', async () => {
      const dated = (hours, text) => ({
        text,
        created_at: new Date(Date.now() - hours * HOUR).toISOString(),
      });
      const [older, newer] = await post(
        dated(60, METRO),
        dated(2, METRO),
        dated(2, BRIDGE),
        dated(2, unrelated(0)),
        dated(0.5, METRO),
      );
      const room = await watch('地铁 OR 东湖', 'webhook', { brief: '08:00' });
      await query(`update zhaiyao_private.watches set next_brief_at = now() - interval '49 hours'`);
      await Promise.all([schedule.raiseBriefs(), schedule.raiseBriefs()]);
      await schedule.raiseBriefs();
      await deliver();
      const [brief, ...others] = room.taken();
      expect(others).toEqual([]);
      expect(briefSchema.omit({ language: true }).parse(brief)).toMatchObject({ watch: 'w', posts: 3 });
      expect((Date.parse(brief.to) - Date.parse(brief.from)) / HOUR).toBe(72);
      expect(brief.items.map(({ title }) => title)).toContain(BRIDGE);
      // The third copy came after the period.
      expect([older, newer]).toContain(brief.items.find(({ title }) => title === METRO).post_id);
      expect(Date.parse((await watches.find('w')).next_brief_at) - Date.parse(brief.to)).toBe(24 * HOUR);
    });
  });
}
