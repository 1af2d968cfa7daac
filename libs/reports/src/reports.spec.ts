import fc from 'fast-check';
import { parseRssFeed } from 'feedsmith';
import { Parser } from 'htmlparser2';
import MarkdownIt from 'markdown-it';
import { describe, expect, it } from 'vitest';
import { HOSTILE, itemOf, itemWith } from './hostile.fixture.js';
import { alertReport, briefReport, chatMarkdownOf, htmlOf, markdownOf, plainTextOf, rssOf } from './index.js';

const markdown = new MarkdownIt({ html: true, linkify: true });
markdown.linkify.set({ fuzzyLink: true, fuzzyIP: true });
const watch = { name: '地铁', query: '地铁', language: 'zh' };
const period = { from: '2025-02-28T00:00:00.000Z', to: '2025-03-01T00:00:00.000Z' };
const briefOf = (items) => ({
  watch: '地铁',
  query: '地铁 -广告',
  language: 'zh',
  ...period,
  posts: 9,
  stories: 4,
  items,
});
const feedOf = (item) =>
  parseRssFeed(rssOf(watch, [{ ...item, id: 'a', raised_at: period.to }], [], 'http://localhost/'));

function elementsOf(html) {
  const elements = [];
  new Parser({ onopentag: (name, { href }) => elements.push(href ? `${name} ${href}` : name) }).end(html);
  return elements;
}

const FORMATS = {
  markdown: (item) => markdown.render(markdownOf(briefReport(briefOf([item])))),
  chat: (item) => markdown.render(chatMarkdownOf(alertReport('地铁', [{ ...item, more: [] }], 'zh'))),
  html: (item) => htmlOf(briefReport(briefOf([item]))),
  rss: (item) => feedOf(item).items.map(({ title, description }) => title + description)[0],
};

describe.each(Object.entries(FORMATS))('%s', (_, render) => {
  const harmless = elementsOf(render(itemWith('平常的话')));

  it("keeps a post's text as text", () => {
    const pieces = fc.constantFrom(...HOSTILE.flatMap((text) => text.split(' ')), ...'\\*_[]()<>#`&\n a1.:/');
    const texts = fc.array(pieces, { maxLength: 6 }).map((parts) => `${parts.join('')}完`);
    fc.assert(
      fc.property(texts, (text) => {
        const html = render(itemWith(text));
        expect(elementsOf(html)).toEqual(harmless);
        expect(html).not.toMatch(/@|:\/\/|[\0\u202e\ufffe]/);
      }),
      { seed: 1, numRuns: 300, examples: HOSTILE.map((text) => [text]) },
    );
  });

  it.each([
    ['https://a.example/x?y=1&z=2', 'https://a.example/x?y=1&z=2'],
    ['HTTP://a.example/a) [b](c"<@all>', 'http://a.example/a%29%20%5Bb%5D%28c%22%3C%40all%3E'],
    ['javascript:alert(1)'],
    ['data:text/html,x'],
    ['//a.example'],
    ['http://a)(.example/'],
  ])('links %s only if it is a web address', (url, link) => {
    const links = elementsOf(render(itemOf({ url }))).filter((element) => element.startsWith('a '));
    expect(links).toEqual(link ? [`a ${link}`] : []);
  });
});

it('traces each line of a brief to its post, by a link or by its key', () => {
  const more = [itemOf({ title: '首班车6点发车', url: null, post_id: '2', author: null, posted_at: null })];
  const brief = briefOf([
    itemOf({ reach: 120, more }),
    itemOf({ title: '票价上涨不实', denied: true, posts: 1 }),
  ]);
  expect(markdownOf(briefReport(brief))).toBe(`# Zhaiyao · 地铁 · 2025-03-01 简报

2025-02-28 08:00 至 2025-03-01 08:00（北京时间） · 检索式：地铁 -广告

共 9 条帖子，4 个事件，以下是前 2 个。

## 1. 地铁新线今天开通

3 条帖子 · 2 位作者 · 转评赞 120 · 中性 · 来源：市交通局 · 03-01 08:30 · [原帖](https://weibo.example/1/abc)

- 首班车6点发车 — weibo/2

## 2. 【辟谣】票价上涨不实

中性 · 来源：市交通局 · 03-01 08:30 · [原帖](https://weibo.example/1/abc)
`);
  expect(plainTextOf(briefReport({ ...brief, language: 'en' }))).toContain(
    '9 posts in 4 stories; the top 2 follow.',
  );
});

it('leaves numbers and ordinary words as they are', () => {
  const title = 'GDP增长-6.8%，3.5亿人用5G，比分3:1，COVID_19';
  expect(chatMarkdownOf(alertReport('经济', [itemOf({ title })], 'zh'))).toContain(title);
});
