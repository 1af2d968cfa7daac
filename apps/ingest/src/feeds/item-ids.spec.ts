import { describe, expect, it } from 'vitest';
import { idApart } from '#posts';
import { identify, marksOf } from './item-ids.js';

const item = (text, { title, ...fields } = {}) => ({
  post: { source: 'news', id: 'given', text, author: null, url: null, created_at: null, ...fields },
  title,
});
const day = (n) => new Date(Date.UTC(2024, 0, n)).toISOString();

/** The ids of each document's items. */
function poll(documents, known = []) {
  return documents.map((items) => {
    const result = identify(items, known);
    known = JSON.parse(JSON.stringify(result.known));
    return result.posts.map(({ id }) => id);
  });
}

describe('an id of its own', () => {
  it.each([
    ['an edit', {}, item('乙', { title: '新' })],
    ['a date that moves', { created_at: day(1) }, item('甲', { created_at: day(2) })],
    [
      'an edit at a later time',
      { created_at: day(1) },
      item('乙', { created_at: day(2), approximate_date: true }),
    ],
    [
      'a new title and link',
      { created_at: day(1), url: 'a' },
      item('乙', { created_at: day(1), url: 'b', title: '新' }),
    ],
  ])('outlasts %s', (_, first, second) => {
    expect(poll([[item('甲', { title: '旧', ...first })], [second]])).toEqual([['given'], ['given']]);
  });

  it('is kept by an item that is listed twice', () => {
    expect(poll([[item('甲'), item('甲')]])).toEqual([['given', 'given']]);
  });

  it.each([
    [{ created_at: day(1) }, { created_at: day(2) }],
    [{ author: '林' }, { author: '周' }],
    [
      { url: 'a', title: '一' },
      { url: 'b', title: '二' },
    ],
  ])('stays with %j when %j takes its place', (first, second) => {
    const [one, two] = [item('甲', first), item('乙', second)];
    const [, [id], both] = poll([[one], [two], [two, one]]);
    expect(id).not.toBe('given');
    expect(both).toEqual([id, 'given']);
  });
});

describe('a shared id', () => {
  const FEEDS = {
    link: (n) => ({ url: `/${n}` }),
    date: (n) => ({ url: '/', created_at: day(n + 1) }),
    title: (n) => ({ url: '/', title: `第${n}条` }),
    nothing: () => ({ url: '/', title: '快讯' }),
  };

  it.each(Object.keys(FEEDS))(
    'gives lasting ids to items that differ in text and %s, in any window',
    (kind) => {
      const windows = [[1, 0], [2, 1, 0], [3, 2], [3], [4], [], [0, 5, 4], [7, 6], [1, 2, 3, 4, 5, 6, 7]];
      const ids = poll(windows.map((numbers) => numbers.map((n) => item(`正文${n}`, FEEDS[kind](n))))).flat();
      expect(new Set(ids).size).toBe(8);
      expect(new Set(windows.flat().map((n, index) => `${n} ${ids[index]}`)).size).toBe(8);
    },
  );

  it.each(['link', 'date', 'title'])('knows an edit by its %s', (kind) => {
    const [before, after] = poll(
      ['旧', '新'].map((text) => [item('甲', FEEDS[kind](0)), item(text, FEEDS[kind](1))]),
    );
    expect(after).toEqual(before);
  });

  it('keeps the same words of two authors, or at two links', () => {
    const items = [{ author: '林' }, { author: '周' }, { url: 'a' }, { url: 'b' }].map((fields) =>
      item('转发', fields),
    );
    const [ids, again] = poll([items, items.toReversed()]);
    expect(new Set(ids).size).toBe(4);
    expect(again).toEqual(ids.toReversed());
  });

  it('stays with the item that the first release stored, even under another text', () => {
    const items = [0, 1, 2].map((n) => item(`正文${n}`, FEEDS.date(n)));
    for (const text of ['正文1', '标题']) {
      const [ids] = poll([items], [marksOf(item(text, FEEDS.date(1)))]);
      expect(ids.map((id) => id === 'given')).toEqual([false, true, false]);
    }
  });

  it('gives the ids that the same posts would get from any other sender', () => {
    const items = [0, 1].map((n) => item(`正文${n}`, FEEDS.date(n)));
    expect(poll([items])).toEqual([items.map(({ post }) => idApart(post))]);
  });

  it('remembers a bounded number of past items', () => {
    const { known } = identify(
      Array.from({ length: 1500 }, (_, n) => item(`正文${n}`)),
      [],
    );
    expect(identify([item('新')], known).known).toHaveLength(1001);
  });
});
