import { createHash } from 'node:crypto';
import { mkdtemp, rm } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import fc from 'fast-check';
import { afterAll, beforeAll, beforeEach, describe, expect, it } from 'vitest';
import {
  DeadLetterRepository,
  DeletionRepository,
  FollowerRepository,
  HistoryRepository,
  openDatabase,
  PostRepository,
  ReplayRepository,
  SummaryRepository,
} from './index.js';
import { summarized } from './summarized.fixture.js';

let data, database, histories, summaries, posts, deletions, letters, replays, source;
let [clock, sources] = [Date.now(), 0];
const query = (sql, ...parameters) => database.dataSource.query(sql, parameters);
const rowsOf = (view, columns, order = '1') =>
  query(`select ${columns} from ${view} where source = $1 order by ${order}`, source);
const sending = (text, more = {}) => ({
  post: { source, id: '1', text, author: null, url: null, created_at: null, ...more },
  acceptedAt: ++clock,
});
function rowOf(post, model = 'm1', replay?) {
  const { prepared, summary } = summarized(post.id, model);
  return { post, prepared, summary: { ...summary, summary: `${model}:${post.text}` }, replay };
}
/** Through the whole pipeline. */
async function send(...sendings) {
  const admissions = await histories.admit(sendings);
  await summaries.store(admissions.filter((one) => one.wantsSummary).map(({ post }) => rowOf(post)));
  return admissions.map(({ change }) => change);
}

beforeAll(async () => {
  data = await mkdtemp(join(tmpdir(), 'zhaiyao-history-'));
  database = await openDatabase({ data });
  [histories, summaries, posts, deletions, letters, replays] = [
    HistoryRepository,
    SummaryRepository,
    PostRepository,
    DeletionRepository,
    DeadLetterRepository,
    ReplayRepository,
  ].map((Repository) => new Repository(database.dataSource));
});
beforeEach(() => void (source = `source ${++sources}`));
afterAll(async () => {
  await database.close();
  await rm(data, { recursive: true });
});

describe('a post that is sent again', () => {
  it('shows the text accepted last and keeps the others, in whatever order they are stored', async () => {
    const texts = fc.array(fc.constantFrom('甲', '乙', '丙', '丁'), { minLength: 1, maxLength: 6 });
    const property = fc.asyncProperty(texts, fc.infiniteStream(fc.nat()), async (sent, choices) => {
      source = `source ${++sources}`;
      const waiting = sent.map((text) => sending(text));
      const [admitted, unstored] = [[], []];
      while (waiting.length + unstored.length > 0) {
        const [step, at] = [choices.next().value % 4, choices.next().value];
        if (step === 0 && unstored.length > 0)
          await summaries.store(unstored.splice(at % unstored.length, 1));
        const next = step === 1 ? admitted[at % admitted.length] : step > 1 && waiting.shift();
        if (!next) continue;
        admitted.push(next);
        if ((await histories.admit([next]))[0].wantsSummary) unstored.push(rowOf(next.post));
      }
      const expected = [...new Set(sent)].map((text) => ({ text, summary: `m1:${text}` }));
      expect(await rowsOf('summary_versions', 'text, summary')).toEqual(expected.slice(-1));
      expect(await rowsOf('revisions', 'text, summary', 'accepted_at')).toEqual(expected.slice(0, -1));
    });
    await fc.assert(property, { seed: 12, numRuns: 25 });
  });

  it('is in flight until its new text is stored, which replaces the rows of every model', async () => {
    const [first, second] = [sending('2人受伤…展开全文'), sending('20人受伤')];
    await send(first);
    await summaries.store([rowOf(first.post, 'm2')]);
    expect(await histories.admit([second])).toMatchObject([{ change: 'revised', summarizedBy: [] }]);
    expect(await posts.states([first.post])).toEqual(['in_flight']);
    await summaries.store([rowOf(second.post, 'm2')]);
    expect(await posts.states([first.post])).toEqual(['summarized']);
    expect(await rowsOf('summary_versions', 'summary')).toEqual([{ summary: 'm2:20人受伤' }]);
  });

  it('takes what it lacked and its new reach, with a higher seq and the same summary', async () => {
    await send(sending('新线开通', { likes: 1 }));
    const [before] = await rowsOf('summaries', 'seq::int, summarized_at');
    const more = {
      author: '地铁',
      created_at: '2024-05-31T10:00:00.000Z',
      likes: 9,
      extra: { city: '青禾' },
    };
    expect(await histories.admit([sending('新线开通', more)])).toMatchObject([
      { change: 'unchanged', summarizedBy: ['m1'] },
    ]);
    await send(sending('新线开通', more), sending('新线开通', { likes: 1 }));
    const date = new Date(more.created_at);
    expect(
      await rowsOf('summaries', 'seq::int, summarized_at, author, posted_at, likes::int, extra'),
    ).toEqual([
      { ...before, seq: before.seq + 1, author: '地铁', posted_at: date, likes: 9, extra: more.extra },
    ]);
    expect(
      await query('select timeline_at from zhaiyao_private.hashtags where seq >= $1', before.seq),
    ).toEqual([{ timeline_at: date }]);
  });

  it('is another post, once, if its author differs', async () => {
    const both = () => [sending('甲', { author: '林' }), sending('乙', { author: '周' })];
    expect(await send(...both())).toEqual(['new', 'new']);
    expect(await send(...both())).toEqual(['unchanged', 'unchanged']);
    expect(await rowsOf('summaries', 'text, post_id', 'seq')).toEqual([
      { text: '甲', post_id: '1' },
      { text: '乙', post_id: expect.stringMatching(/^[0-9a-f]{24}$/) },
    ]);
  });

  it('is counted the same by two processes that admit it at once, and not stored by a preview', async () => {
    const sendings = [sending('一号线今天开通'), sending('周末有大到暴雨')];
    expect(await histories.preview(sendings)).toMatchObject([
      { change: 'new' },
      { change: 'revised', isUnlike: true },
    ]);
    expect(await posts.states([sendings[0].post])).toEqual(['unknown']);
    const answers = await Promise.all([histories.admit(sendings), histories.admit(sendings)]);
    expect(answers.flat().map(({ change }) => change)).toEqual(['new', 'revised', 'new', 'revised']);
  });

  it('is revised from its summary, if it has no history', async () => {
    await summaries.store([rowOf(sending('甲', { author: '林' }).post)]);
    clock = Math.max(clock, Date.now());
    expect(await send(sending('甲'), sending('乙'), sending('丙', { author: '周' }))).toEqual([
      'unchanged',
      'revised',
      'new',
    ]);
    expect(await rowsOf('revisions', 'text, summary')).toEqual([{ text: '甲', summary: 'm1:甲' }]);
  });

  it('is dead if its revision fails, and as before once that letter is deleted', async () => {
    const [first, second] = [sending('甲'), sending('乙')];
    await send(first);
    await histories.admit([second]);
    for (const { post } of [second, first])
      await letters.add({
        stage: 'selector',
        reason: post.text,
        key: post,
        topic: 'posts',
        message: Buffer.from(''),
      });
    expect(await posts.states([first.post])).toEqual(['dead']);
    expect(await rowsOf('dead_letters', 'reason')).toEqual([{ reason: '乙' }]);
    await letters.delete(undefined);
    expect(await posts.states([first.post])).toEqual(['summarized']);
    expect(await rowsOf('revisions', 'text')).toEqual([]);
  });
});

describe('a replay', () => {
  async function replay(post, model, trial = false) {
    const { id } = await replays.start({ hashtag: `${++clock}`, trial });
    const row = rowOf(post, model, { id, trial });
    await summaries.store([row, row]);
    const { added, changed } = await replays.cancel(id);
    const [shown] = await rowsOf('summaries', 'model_version, replay_id');
    return { row, outcome: [added, changed, shown.model_version, shown.replay_id === id] };
  }

  it('adds a row, goes back to one, or only tries', async () => {
    const first = sending('甲');
    await send(first);
    expect((await replay(first.post, 'm3', true)).outcome).toEqual([1, 0, 'm1', false]);
    const second = await replay(first.post, 'm2');
    expect(second.outcome).toEqual([1, 0, 'm2', true]);
    expect((await replay(first.post, 'm1')).outcome).toEqual([0, 1, 'm1', true]);
    await summaries.store([second.row]);
    expect((await replay(first.post, 'm1')).outcome).toEqual([0, 0, 'm1', false]);
    expect((await replay(first.post, 'm3')).outcome).toEqual([0, 1, 'm3', true]);
    expect(await rowsOf('summary_versions', 'model_version')).toHaveLength(3);
  });
});

describe('a deleted post', () => {
  it('leaves every table and count, and stays away until that is undone', async () => {
    const counts = await posts.counts();
    const [first, second] = [sending('甲'), sending('乙')];
    await send(first, second);
    const letter = {
      identity: 'message',
      stage: 'selector',
      reason: '',
      key: first.post,
      topic: 'posts',
      message: Buffer.from(''),
    };
    await letters.add(letter);
    expect(await deletions.delete([first.post, { source, id: 'unknown' }])).toBe(1);

    expect(await send(second, sending('丙'))).toEqual(['deleted', 'deleted']);
    await summaries.store([rowOf(second.post)]);
    await letters.add(letter);
    expect(await posts.counts()).toEqual(counts);
    const tables = await query(`select tablename from pg_tables where schemaname = 'zhaiyao_private'`);
    for (const { tablename } of tables)
      expect(
        await query(
          `select t::text from zhaiyao_private.${tablename} t where strpos(t::text, $1) > 0`,
          source,
        ),
      ).toEqual([]);
    const hash = createHash('sha256').update(`${source}\n1`).digest('hex');
    expect(await query('select key_hash from deletions')).toEqual([{ key_hash: hash }]);

    expect(await deletions.lift({ source: 'another' })).toBe(0);
    expect(await deletions.lift({ source, ids: ['1'] })).toBe(1);
    expect(await send(sending('甲'))).toEqual(['new']);
    expect(await query('table deletions')).toEqual([]);
  });

  it('is found by id, author and time, whether it is stored or in flight', async () => {
    await send(sending('甲', { id: 'stored', author: '林', created_at: '2024-05-31T10:00:00.000Z' }));
    await histories.admit([sending('乙', { id: 'flying', author: '林' }), sending('丙', { id: 'other' })]);
    const find = async (filter) => (await deletions.find({ source, ...filter })).keys.map(({ id }) => id);
    expect(await find({ author: '林' })).toEqual(['flying', 'stored']);
    expect(await find({ to: '2025-01-01T00:00:00Z' })).toEqual(['stored']);
    expect(await find({ from: '2025-01-01T00:00:00Z', ids: ['stored', 'other'] })).toEqual(['other']);
    expect(await deletions.expired(3600)).toEqual([]);
  });
});

describe('a follower', () => {
  it('gets each change once, in order, and has one holder', async () => {
    const followers = new FollowerRepository(database.dataSource);
    const [one, other] = ['one', 'other'].map((holder) => ({ name: 'test', holder }));
    while (await followers.follow(one, 100, async () => undefined));
    await send(sending('甲', { id: 'a' }), sending('乙', { id: 'b' }), sending('丙', { id: 'c' }));
    await deletions.delete([{ source, id: 'a' }]);
    const seen = [];
    const note = async ({ rows, deletions }) =>
      void seen.push([rows.map(({ text }) => text), deletions.length]);
    expect(await followers.follow(other, 2, note)).toBe(false);
    await expect(followers.follow(one, 2, () => Promise.reject(new Error('killed')))).rejects.toThrow(
      'killed',
    );
    while (await followers.follow(one, 2, note));
    expect(seen).toEqual([
      [['乙', '丙'], 0],
      [[], 1],
    ]);
  });
});

describe('posts that have just arrived', () => {
  it('are admitted as any others are, be they new, known, revised, deleted or under a taken id', async () => {
    const post = fc.record({
      id: fc.constantFrom('1', '2', '3'),
      text: fc.constantFrom('城东今晚停水', '城东明晚停水', '夜市本周开张'),
      author: fc.constantFrom('晚报', '路人'),
    });
    const step = fc.oneof(fc.array(post, { minLength: 1, maxLength: 3 }), fc.constantFrom('1', '2'));
    const outcomeOf = async (method, steps) => {
      source = `source ${++sources}`;
      const outcome = [];
      for (const posts of steps) {
        if (typeof posts === 'string') await deletions.delete([{ source, id: posts }]);
        else
          for (const { post, change, wantsSummary } of await histories[method](
            posts.map(({ text, ...more }) => sending(text, more)),
          ))
            outcome.push([post.id.length, change, wantsSummary]);
      }
      return [outcome, await rowsOf('zhaiyao_private.accepted_posts', 'length(post_id), text', '1, 2')];
    };
    const property = fc.asyncProperty(fc.array(step, { minLength: 2, maxLength: 6 }), async (steps) => {
      expect(await outcomeOf('admitArrivals', steps)).toEqual(await outcomeOf('admit', steps));
    });
    await fc.assert(property, { seed: 15, numRuns: 40 });
  });
});
