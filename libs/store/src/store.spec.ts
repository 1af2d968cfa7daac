import { once } from 'node:events';
import { mkdtemp, rm } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import pg from 'pg';
import { afterAll, beforeAll, describe, expect, it } from 'vitest';
import {
  DeadLetterRepository,
  HistoryRepository,
  isDataFault,
  openDatabase,
  PostRepository,
  ReplayRepository,
  searchTerms,
  SummaryRepository,
} from './index.js';
import { readOnlySuite } from './read-only-suite.fixture.js';
import { summarized } from './summarized.fixture.js';

let data, database, summaries, posts, deadLetters;
const warnings = [];
const query = (sql, parameters?) => database.dataSource.query(sql, parameters);
const letter = (id, identity?) => ({
  identity,
  stage: 'summarizer',
  reason: 'no \0 good',
  key: { source: 'test', id },
  topic: 'posts',
  message: Buffer.from([0x7b, 0, 0xff]),
});

async function connect() {
  const client = new pg.Client({ host: join(data, 'socket'), port: 5432, user: 'postgres' });
  await client.on('error', () => undefined).connect();
  return client;
}

beforeAll(async () => {
  data = await mkdtemp(join(tmpdir(), 'zhaiyao-store-'));
  database = await openDatabase({ data }, { warn: (message) => warnings.push(message) });
  summaries = new SummaryRepository(database.dataSource);
  posts = new PostRepository(database.dataSource);
  deadLetters = new DeadLetterRepository(database.dataSource);
});

afterAll(async () => {
  await database.close();
  await rm(data, { recursive: true });
});

describe('summaries', () => {
  it('keep one row per post and model version, and show the newest', async () => {
    expect(await summaries.store([summarized('a'), summarized('a'), summarized('b')])).toBe(2);
    expect(await summaries.store([summarized('a'), summarized('a', 'm2')])).toBe(1);
    expect(await query('select post_id, model_version from summaries order by 1')).toEqual([
      { post_id: 'a', model_version: 'm2' },
      { post_id: 'b', model_version: 'm1' },
    ]);
    expect(await query('select seq::int from zhaiyao_private.hashtags order by 1')).toEqual([
      { seq: 2 },
      { seq: 3 },
    ]);
    expect(await query('select copies::int from copy_groups')).toEqual([{ copies: 2 }]);
    expect(await posts.counts()).toEqual({ accepted: 2, stored: 2, dead: 0 });
  });

  it('are found by a word of two characters', async () => {
    const find = (word) =>
      query('select from zhaiyao_private.summaries where newest and terms @> $1', [searchTerms(word)]);
    expect(await find('地铁')).toHaveLength(2);
    expect(await find('铁地')).toHaveLength(0);
  });

  it('refuse bad data as a fault of the post', async () => {
    expect(isDataFault(await summaries.store([summarized('\0')]).catch((error) => error))).toBe(true);
  });

  it('have a comment on every column of every view', async () => {
    const columns =
      await query(`select col_description(table_name::text::regclass, ordinal_position) as comment
      from information_schema.columns where table_schema = 'public'`);
    expect(columns.length).toBeGreaterThan(40);
    expect(columns.filter(({ comment }) => !comment)).toEqual([]);
  });
});

describe('dead letters', () => {
  it('are one for each post, and none for a post that has its summary', async () => {
    for (const id of ['c', 'c', 'a']) await deadLetters.add(letter(id));
    expect(await deadLetters.list('0', 10)).toMatchObject([{ post_id: 'c', payload: '{\uFFFD\uFFFD' }]);
    expect(await posts.states([letter('c').key, letter('z').key])).toEqual(['dead', 'unknown']);
    await summaries.store([summarized('c')]);
    expect(await deadLetters.list('0', 10)).toEqual([]);
  });

  it('are resent byte for byte, and stay if they fail again', async () => {
    await deadLetters.add(letter('d'));
    await deadLetters.add(letter('e', 'message 1'));
    const retried = await deadLetters.retry(undefined, async ({ key, message }) => {
      expect(message).toEqual(letter('d').message);
      if (key.id === 'd') await deadLetters.add(letter('d'));
      return true;
    });
    expect(retried).toBe(2);
    expect(await deadLetters.list('0', 10)).toMatchObject([{ post_id: 'd' }]);
    await deadLetters.delete(undefined);
  });

  it('stay if they cannot be sent, and hold up no other', async () => {
    for (const id of ['large', 'small']) await deadLetters.add(letter(id));
    expect(await deadLetters.retry(undefined, async ({ key }) => key.id !== 'large')).toBe(1);
    expect(await deadLetters.list('0', 10)).toMatchObject([{ post_id: 'large' }]);
    await deadLetters.delete(undefined);
  });

  it('are deleted with all trace of a post that has nothing else', async () => {
    await summaries.store([summarized('a')]);
    const before = await posts.counts();
    const keys = ['a', 'once', 'twice'].map((id) => letter(id).key);
    await new HistoryRepository(database.dataSource).admit(
      keys.map(({ id }) => ({ post: summarized(id).post, acceptedAt: Date.now() })),
    );
    for (const [index, id] of ['a', 'once', 'twice', 'twice', 'twice'].entries())
      await deadLetters.add(letter(id, `message ${index}`));
    const ids = (await deadLetters.list('0', 3)).map(({ id }) => id);
    expect(await deadLetters.delete(ids)).toBe(3);
    expect(await posts.states(keys)).toEqual(['summarized', 'unknown', 'dead']);
    expect(await deadLetters.delete(undefined)).toBe(2);
    expect(await posts.counts()).toEqual(before);
  });
});

describe('replays', () => {
  it('have one holder, and read each post once though new versions arrive meanwhile', async () => {
    const replays = new ReplayRepository(database.dataSource);
    const { id } = await replays.start({ hashtag: '地铁' });
    expect(await replays.start({ hashtag: '地铁' })).toMatchObject({ id });
    const replay = await replays.lease('one');
    expect(await replays.lease('another')).toBeUndefined();

    const first = await replays.nextStored(replay, 2);
    await summaries.store([summarized('a', 'm3'), summarized('later')]);
    const rest = await replays.nextStored({ ...replay, position: first.position }, 10);
    expect([...first.posts, ...rest.posts].map((post) => post.id).sort()).toEqual(['a', 'b', 'c']);
    expect(await replays.pause(id)).toMatchObject({ state: 'paused' });
    expect(await replays.lease('one')).toBeUndefined();
    await replays.cancel(id);
    expect(await replays.resume(id)).toMatchObject({ state: 'cancelled' });
    expect(await replays.unfinished()).toEqual([]);
  });

  it('bring again the headline that a post brought, and not one from its text', async () => {
    const prepared = { headline: '新线来了', hashtags: ['标题'], fingerprint: 'titled' };
    const [brought, own] = ['brought', 'own'].map((id) => ({ ...summarized(id), prepared }));
    brought.post.headline = '新线来了';
    await summaries.store([brought, own]);
    const replay = { request: { hashtag: '标题' }, createdAt: 'infinity' };
    const { posts: replayed } = await new ReplayRepository(database.dataSource).nextStored(replay, 10);
    expect(replayed).toStrictEqual([brought.post, own.post]);
  });
});

describe('read-only queries', () => readOnlySuite(() => ({ data }), query));

describe('the embedded database', () => {
  it('keeps large requests apart from those of another client', async () => {
    const other = await connect();
    const large = 'x'.repeat(2 ** 20);
    const ours = Array.from({ length: 5 }, () => query('select length($1) as size', [large]));
    for (let n = 0; n < 50; n++)
      expect((await other.query('select $1::int as n', [n])).rows).toEqual([{ n }]);
    expect((await Promise.all(ours)).flat()).toEqual(Array(5).fill({ size: large.length }));
    await other.end();
  });

  it('ends an endless query once its client has gone, and loses nothing', async () => {
    const before = await posts.counts();
    const client = await connect();
    const endless = client.query(
      new pg.Query('with recursive n as (select 1 union all table n) select count(*) from n'),
    );
    const failed = once(endless, 'error');
    await new Promise((resolve) => setTimeout(resolve, 300));
    await client.end();
    await failed;
    expect(await posts.counts()).toEqual(before);
    expect(warnings).toEqual([expect.stringContaining('a query was cancelled')]);
  });
});
