import { describe, expect, it } from 'vitest';
import { acceptPost } from '#posts';
import { decodeFeed } from './decode-feed.js';
import { feedItems } from './feed-items.js';
import { RSS, rssOf } from './feeds.fixture.js';

describe('feedItems', () => {
  const atom = `<feed xmlns="http://www.w3.org/2005/Atom"><title>快报</title><author><name>江城快报</name></author>
    <entry><id>https://example.com/1</id><link rel="self" href="https://example.com/self"/><link href="https://example.com/1"/>
    <content type="html">&lt;p&gt;#地铁#今天开通&lt;/p&gt;&lt;p&gt;票价&amp;lt;5元[鼓掌]&lt;/p&gt;</content>
    <published>2024-05-31T10:00:00Z</published></entry></feed>`;
  const item = { id: 'https://example.com/1', url: 'https://example.com/1' };
  const text = '#地铁#今天开通\n票价<5元[鼓掌]';
  const json = JSON.stringify({
    version: 'https://jsonfeed.org/version/1.1',
    title: '快报',
    authors: [{ name: '江城快报' }],
    items: [{ ...item, content_text: text, date_published: '2024-05-31T10:00:00Z' }],
  });

  it.each([
    ['RSS', RSS],
    ['Atom', atom],
    ['JSON Feed', json],
  ])('reads %s', (_, body) => {
    expect(feedItems(body)).toMatchObject([
      { ...item, text, author: '江城快报', created_at: expect.stringContaining('10:00:00') },
    ]);
  });
});

it.each([
  ['<content>&lt;p&gt;正文&lt;/p&gt;</content><description>摘要</description>', '正文'],
  ['<Content type="html"><p>正<b>文</b></p></Content>', '正文'],
  ['<content>简短</content><content:encoded>正文</content:encoded>', '正文'],
  ['<content/><description>正文</description>', '正文'],
  ['<content></content>', '标题'],
])('finds the body in %s', (body, text) => {
  expect(feedItems(rssOf(`<title>标题</title>${body}`))).toMatchObject([{ text }]);
});

it('leaves a CDATA section as it is', () => {
  expect(feedItems(rssOf('<title><![CDATA[<content>是[标签]]]></title>'))).toMatchObject([
    { text: '<content>是[标签]' },
  ]);
});

it.each([
  ['<a href="https://example.com/u">林小满</a>:&ensp;下雨了', '林小满', '下雨了', '林小满'],
  ['<a><img src="a.png"><strong>@林小满</strong></a>:&ensp;下雨了', '林小满', '下雨了', '林小满'],
  ['<a>林小满</a>:&ensp;下雨了', '', '下雨了', '林小满'],
  ['<a>林小满</a>:&ensp;<img src="a.png">', '林小满', '标题', '林小满'],
  ['气象台:&ensp;下雨了', '林小满', '气象台:\u2002下雨了', '林小满'],
  ['气象台: 下雨了', '', '气象台: 下雨了', undefined],
])("takes RSSHub's byline, and no speaker, out of %s by %j", (html, given, text, author) => {
  const item = `<title>标题</title><author>${given}</author><description><![CDATA[${html}]]></description>`;
  expect(feedItems(rssOf(item))).toMatchObject([{ text, author }]);
});

it.each(['10:00:00 UT', '18:00:00 +08:00', '18:00:00+0800'])('reads the time %s', (time) => {
  const [item] = feedItems(rssOf(`<title>标题</title><pubDate>Fri, 31 May 2024 ${time}</pubDate>`));
  expect(acceptPost(item).post.created_at).toBe('2024-05-31T10:00:00.000Z');
});

it('marks the date of the last edit as approximate', () => {
  const date = '2024-05-31T10:00:00Z';
  const entry = (dates) => `<entry><id>1</id><title>标题</title>${dates}<updated>${date}</updated></entry>`;
  const atom = `<feed xmlns="http://www.w3.org/2005/Atom">${entry('')}${entry(`<published>${date}</published>`)}</feed>`;
  const items = [{ id: '1', title: '标题', date_modified: date }];
  const json = JSON.stringify({ version: 'https://jsonfeed.org/version/1.1', title: '快报', items });
  const posts = [atom, json].flatMap(feedItems).map((item) => acceptPost(item).post);
  expect(posts.map((post) => post.approximate_date)).toEqual([true, undefined, true]);
});

it.each([
  ['GB2312', '\xd6\xd0\xce', '\xce\xc4'],
  ['utf-8', '\xe4\xb8\xad\xe6\x96', '\xe6\x96\x87'],
])('loses no item to half a character of %s at the end of a text', (encoding, cut, whole) => {
  const texts = [cut, `<![CDATA[${cut}]]>`, `<![CDATA[${whole}]]>`];
  const bytes = Buffer.from(rssOf(...texts.map((text) => `<description>${text}</description>`)), 'latin1');
  const items = feedItems(decodeFeed(bytes, `text/xml; charset=${encoding}`));
  expect(items.map(({ text }) => text)).toEqual(['中\uFFFD', '中\uFFFD', '文']);
});
