import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import fc from 'fast-check';
import { afterAll, beforeAll, describe, expect, it } from 'vitest';
import { openDatabase } from '../database.js';
import { HistoryRepository } from '../history.repository.js';
import { summarized } from '../summarized.fixture.js';
import { SummaryRepository } from '../summary.repository.js';
import { findNewest } from './finder.js';
import { Parameters, parseQuery, QueryError, SearchRepository } from './index.js';
import { indexedSource } from './sources.js';

const seeded = (numRuns) => ({ seed: 14, numRuns });
const term = (type) => (value) => ({ type, value });
const [text, hashtag, author] = ['text', 'hashtag', 'author'].map(term);
const and = (...parts) => ({ type: 'and', parts });
const or = (...parts) => ({ type: 'or', parts });
const not = (part) => ({ type: 'not', part });
const wide = (plain) => plain.replace(/[!-~]/g, (one) => String.fromCharCode(one.charCodeAt(0) + 0xfee0));

const stringOf = (characters, maxLength) =>
  fc.string({ unit: fc.constantFrom(...characters), minLength: 1, maxLength });
const words = stringOf('暴雨𠮷5gkéд.\\%^] ', 3).map((value) => value.trim().replace(/ +/, ' ') || '雨');
const names = fc.constantFrom('暴雨', '5g', 'a 雨', 'é.');
const { query: queries } = fc.letrec((tie) => ({
  query: fc.oneof(
    { maxDepth: 3, depthSize: 'medium' },
    fc.oneof(
      words.map(text),
      words.map(text),
      names.map(hashtag),
      names.map(author),
      fc.constant(term('kind')('news')),
    ),
    tie('query').map(not),
    fc.record(
      { type: fc.constantFrom('and', 'or'), parts: fc.array(tie('query'), { minLength: 2, maxLength: 3 }) },
      { noNullPrototype: true },
    ),
  ),
}));

function written({ type, value, part, parts }) {
  if (parts) return `(${parts.map(written).join(type === 'or' ? ' OR ' : ' ')})`;
  if (part) return `-${written(part)}`;
  return { text: `"${value}"`, hashtag: `#${value}#` }[type] ?? `${type}:"${value}"`;
}

describe('the parser', () => {
  it.each([
    ['暴雨　地铁 OR 台风', or(and(text('暴雨'), text('地铁')), text('台风'))],
    ['暴雨（地铁 or 公交）－广告', and(text('暴雨'), or(text('地铁'), text('公交')), not(text('广告')))],
    ['a AND NOT b', and(text('a'), not(text('b')))],
    ['“Ｏr  not” ”５Ｇ“ 「-1」', and(text('or not'), text('5g'), text('-1'))],
    ['＃iPhone 15＃ #北京#暴雨', and(hashtag('iphone 15'), hashtag('北京'), text('暴雨'))],
    ['#a #b -#c OR (#d#)', or(and(hashtag('a'), hashtag('b'), not(hashtag('c'))), hashtag('d'))],
    ['Author：@人民日报 author:"A B"', and(author('人民日报'), author('a b'))],
    [
      'COVID-19 C# 18:00 http://t.cn/x #',
      and(...['covid-19', 'c#', '18:00', 'http://t.cn/x', '#'].map(text)),
    ],
  ])('reads %s', (query, expected) => expect(parseQuery(query)).toEqual(expected));

  it.each([
    [' ', 'empty', 0],
    ['a ( )', 'empty', 2],
    ['😀 “暴雨', 'unclosed_quote', 2],
    ['a (b (c)', 'unclosed_bracket', 2],
    ['a) b', 'unopened_bracket', 1],
    ['a OR', 'missing_term', 2],
    ['OR a', 'missing_term', 0],
    ['a - b', 'missing_term', 2],
    ['author: a', 'missing_value', 0],
    ['a auther:b', 'unknown_field', 2],
    ['kind:spam', 'unknown_kind', 5],
    ['tone:sad', 'unknown_tone', 5],
    ['a\0', 'bad_character', 1],
    [`${'('.repeat(11)}a`, 'too_deep', 10],
    [`${'-'.repeat(11)}a`, 'too_deep', 10],
    ['a '.repeat(51), 'too_many_terms', 100],
  ])('points at the fault of %j', (query, code, position) => {
    expect(() => parseQuery(query)).toThrow(
      expect.objectContaining({ fault: expect.objectContaining({ code, position }) }),
    );
  });

  it('refuses a long query by its length alone', () => {
    expect(() => parseQuery('('.repeat(1e7))).toThrow('query: a query may have 500 characters');
  });

  it('reads back what was written, in any case and width', () => {
    fc.assert(
      fc.property(queries, (query) => {
        expect(parseQuery(written(query))).toEqual(query);
        expect(parseQuery(wide(written(query).toUpperCase()))).toEqual(query);
      }),
      seeded(300),
    );
  });

  it('reads any text, or points into it', () => {
    const pieces = [...'()（"“”「」#＃-: \n\0雨😀İ\ud800', 'OR', 'and', 'kind:', 'author:', 'news'];
    fc.assert(
      fc.property(stringOf(pieces, 12), (query) => {
        try {
          parseQuery(query);
        } catch (error) {
          expect(error).toBeInstanceOf(QueryError);
          expect(error.fault.position + error.fault.length).toBeLessThanOrEqual([...query].length);
        }
      }),
      seeded(3000),
    );
  });
});

describe('a query in the database', () => {
  const data = mkdtempSync(join(tmpdir(), 'zhaiyao-query-'));
  const spelled = fc.constantFrom('暴雨', '5G', '５ｇ', 'Ａ　雨', 'a 雨', 'É．', 'éx');
  const posts = fc.sample(
    fc.record({
      text: stringOf('暴雨𠮷5５gGｇＧkKéÉдД.．\\%％^] 　\n', 40),
      author: fc.option(spelled),
      hashtags: fc.uniqueArray(spelled, { maxLength: 2 }),
      kind: fc.constantFrom('news', 'advert', null),
      // From 1969 on, some at one instant, some minutes apart and some years.
      time: fc.oneof(fc.constant(0), fc.integer({ min: -1e6, max: 1e6 }), fc.integer({ min: 0, max: 1e12 })),
      fingerprint: fc.nat(60).map(String),
    }),
    seeded(150),
  );
  let database;

  beforeAll(async () => {
    database = await openDatabase({ data });
    const rows = posts.map(({ text, author, hashtags, kind, time, fingerprint }, id) => {
      const { post, prepared, summary } = summarized(String(id));
      return {
        post: { ...post, text, author, created_at: new Date(time).toISOString() },
        prepared: { ...prepared, hashtags, fingerprint },
        summary: { ...summary, kind },
      };
    });
    await new SummaryRepository(database.dataSource).store(rows);
  });
  afterAll(async () => {
    await database.close();
    rmSync(data, { recursive: true });
  });

  function matches(post, { type, value, part, parts }) {
    const plain = (given) => given?.normalize('NFKC').toLowerCase().replace(/\s+/g, ' ');
    if (parts) return parts[type === 'or' ? 'some' : 'every']((each) => matches(post, each));
    if (part) return !matches(post, part);
    if (type === 'text') return plain(post.text).includes(value);
    return type === 'hashtag' ? post.hashtags.map(plain).includes(value) : plain(post[type]) === value;
  }

  it('finds what a plain reading of every post finds', async () => {
    const repository = new SearchRepository(database.dataSource);
    await fc.assert(
      fc.asyncProperty(queries, async (query) => {
        const { items } = await repository.search({ query, limit: posts.length });
        const expected = posts.flatMap((post, id) => (matches(post, query) ? [id] : []));
        expect(items.map(({ post_id }) => Number(post_id)).sort((a, b) => a - b)).toEqual(expected);
      }),
      seeded(120),
    );
  });

  it('finds the same, page by page, when it must use the index, halve its stretches and give up', async () => {
    const read = (sql, values) => database.dataSource.query(sql, values);
    const limits = { walked: 4, candidates: 3, read: 40 };
    const newestFirst = posts
      .map((post, id) => ({ ...post, id }))
      .sort((a, b) => b.time - a.time || b.id - a.id);
    let stops = 0;
    await fc.assert(
      fc.asyncProperty(
        queries,
        fc.boolean(),
        fc.constantFrom(-1e7, 0, 1e11),
        async (query, collapse, from) => {
          const found = [];
          const search = { query, collapse, from: from < 0 ? undefined : new Date(from), limit: 20 };
          for (let cursor; ;) {
            const { hits, stoppedAt } = await findNewest({ ...search, cursor }, read, limits);
            found.push(...hits.map(({ id }) => Number(id)));
            if (stoppedAt) stops++;
            if (!(cursor = stoppedAt ?? hits[search.limit - 1]?.position)) break;
          }
          const expected = newestFirst
            .filter((post) => post.time >= from && matches(post, query))
            .filter(
              (post, at, all) =>
                !collapse || all.findIndex((one) => one.fingerprint === post.fingerprint) === at,
            );
          expect(found).toEqual(expected.map(({ id }) => id));
        },
      ),
      seeded(30),
    );
    expect(stops).toBeGreaterThan(0);
  });

  it('counts what a plain reading of every post counts', async () => {
    const repository = new SearchRepository(database.dataSource);
    await fc.assert(
      fc.asyncProperty(
        queries,
        fc.option(fc.constant(new Date(0)), { freq: 2, nil: undefined }),
        async (query, from) => {
          const expected = posts.filter((post) => matches(post, query) && !(from && post.time < 0));
          expect(await repository.trends({ query, from })).toMatchObject({
            posts: expected.length,
            truncated: false,
          });
        },
      ),
      seeded(80),
    );
  });

  it('charts all posts from its counts as from the rows, while they are added, dated, replayed and deleted', async () => {
    const { dataSource } = database;
    const [repository, summaries] = [new SearchRepository(dataSource), new SummaryRepository(dataSource)];
    const rowOf = (id, model = 'm1') => {
      const { post, prepared, summary } = summarized(`more-${id}`, model);
      const created_at = id % 7 === 0 ? null : new Date(1e12 + id * 1e5).toISOString();
      return {
        post: { ...post, created_at },
        prepared: { ...prepared, hashtags: [`${model}-${id % 13}`] },
        summary,
      };
    };
    const ids = Array.from({ length: 300 }, (_, id) => id);
    const remove = (condition) =>
      dataSource.query(
        `select zhaiyao_private.delete_posts(array_agg(source), array_agg(post_id)) from summaries where ${condition}`,
      );
    const dated = ({ post }) => ({
      post: { ...post, created_at: '2001-09-10T00:00:00.000Z' },
      acceptedAt: Date.now(),
    });
    for (const change of [
      () => summaries.store(ids.map((id) => rowOf(id))),
      () => summaries.store(ids.slice(0, 30).map((id) => rowOf(id, 'm2'))),
      () => new HistoryRepository(dataSource).admit([0, 7, 70].map((id) => dated(rowOf(id)))),
      () => remove(`post_id not like 'more%'`),
      () => remove(`posted_at > '2001-09-09 03:00Z'`),
      () => remove('true'),
    ]) {
      await change();
      expect(await repository.trends({})).toEqual(await repository.trends({ from: new Date(-1e12) }));
    }
    expect(await dataSource.query('select from zhaiyao_private.hashtag_counts')).toEqual([]);
    expect(await dataSource.query('select from zhaiyao_private.timeline_counts')).toEqual([]);
  });

  it.each(['暴雨 -地铁', '雨', '５G OR #iPhone# OR author:BBC中文 OR source:é kind:news'])(
    'answers %s from the index, with its words as parameters',
    async (query) => {
      const parameters = new Parameters();
      const { rows } = indexedSource({ query: parseQuery(query) }, parameters);
      expect(rows).not.toMatch(/雨|phone|中文/i);
      const plan = await database.dataSource.transaction(async (manager) => {
        // In so small a table, reading every row of any index would be as cheap.
        await manager.query(
          'set local enable_seqscan = off; set local enable_indexscan = off; set local cpu_tuple_cost = 100',
        );
        return manager.query(`explain select ${rows}`, parameters.values);
      });
      expect(JSON.stringify(plan)).toContain('summaries_search');
    },
  );
});
