import { describe, expect, it } from 'vitest';
import { acceptPost } from '../post.js';
import { csvOf, readContent as read } from '../readers/read.fixture.js';

const [text, title, author, url] = ['地铁今天开通了', '新线来了', '江城快报', 'https://example.com/7'];
const [seconds, milliseconds, spelled] = [1717149600, 1717149600000, '2024-05-31 18:00:00'];
const POST = { source: 'default', id: '7', text, author, url: null, created_at: '2024-05-31T10:00:00.000Z' };
const COMMENT = { comment_id: '7', content: text, parent_comment_id: '0', sub_comment_count: '2' };
const NOTE = { title, desc: text, nickname: author, liked_count: '3' };
const ZHIHU = {
  content_id: '7',
  content_text: text,
  content_url: url,
  title,
  desc: '地铁',
  created_time: seconds,
};
const ZHIHU_REST = { voteup_count: 3, comment_count: 2, user_nickname: author };
const REACH = { reposts: 1, comments: 2, likes: 3 };

describe.each([
  [
    '微博',
    {
      note_id: '7',
      content: text,
      create_time: seconds + 8 * 3600,
      create_date_time: `${spelled}+08:00`,
      ...{ liked_count: '3', comments_count: '2', shared_count: '1', note_url: url, nickname: author },
    },
    { url, ...REACH },
  ],
  [
    '微博 comments',
    {
      ...COMMENT,
      note_id: '1',
      create_date_time: `${spelled}+08:00`,
      comment_like_count: '3',
      nickname: author,
    },
    { comments: 2, likes: 3 },
  ],
  [
    '小红书',
    {
      note_id: '7',
      ...NOTE,
      video_url: 'a.mp4',
      time: milliseconds,
      comment_count: '2',
      share_count: '1',
      note_url: url,
    },
    { url, headline: title, ...REACH },
  ],
  [
    '小红书 comments',
    { ...COMMENT, note_id: '1', create_time: milliseconds, nickname: author, like_count: '1.2万' },
    { comments: 2, likes: 12_000 },
  ],
  [
    '抖音',
    {
      aweme_id: '7',
      ...NOTE,
      title: text,
      create_time: seconds,
      comment_count: '2',
      share_count: '1',
      aweme_url: url,
    },
    { url, ...REACH },
  ],
  ['抖音 comments', { ...COMMENT, aweme_id: '1', create_time: seconds, nickname: author }, { comments: 2 }],
  [
    '快手',
    { video_id: '7', ...NOTE, title: text, liked_count: 'None', create_time: milliseconds, video_url: url },
    { url },
  ],
  [
    'B站',
    {
      video_id: '7',
      ...NOTE,
      create_time: seconds,
      video_share_count: '1',
      video_comment: '2',
      video_url: url,
    },
    { url, headline: title, ...REACH },
  ],
  [
    'B站 with no description',
    { video_id: '7', ...NOTE, desc: '-', create_time: seconds },
    { text: title, likes: 3 },
  ],
  [
    'B站 and 快手 comments',
    { ...COMMENT, video_id: '1', create_time: seconds, nickname: author },
    { comments: 2 },
  ],
  [
    'B站 动态',
    {
      dynamic_id: '7',
      user_name: author,
      text,
      pub_ts: seconds,
      total_comments: 2,
      total_forwards: 1,
      total_liked: 3,
    },
    REACH,
  ],
  [
    '贴吧',
    {
      note_id: '7',
      title,
      desc: text,
      note_url: url,
      publish_time: spelled,
      user_nickname: author,
      total_replay_num: 2,
    },
    { url, headline: title, comments: 2 },
  ],
  [
    '贴吧 comments',
    { ...COMMENT, user_nickname: author, publish_time: spelled, note_id: '1', note_url: url, tieba_id: '5' },
    { url, comments: 2 },
  ],
  ['知乎 answers', { ...ZHIHU, content_type: 'answer', ...ZHIHU_REST }, { url, comments: 2, likes: 3 }],
  [
    '知乎 articles',
    { ...ZHIHU, content_type: 'article', ...ZHIHU_REST },
    { url, headline: title, comments: 2, likes: 3 },
  ],
  [
    '知乎 videos',
    { ...ZHIHU, content_type: 'zvideo', content_text: '', desc: text, ...ZHIHU_REST },
    { url, headline: title, comments: 2, likes: 3 },
  ],
  [
    '知乎 comments',
    {
      ...COMMENT,
      publish_time: seconds,
      like_count: 3,
      content_id: '1',
      content_type: 'article',
      user_nickname: author,
    },
    { comments: 2, likes: 3 },
  ],
])('MediaCrawler %s', (_, fields, parts) => {
  const record = { ...fields, last_modify_ts: 1717300000000 };
  const post = { ...POST, crawled_at: '2024-06-02T03:46:40.000Z', ...parts };

  it('is one post as CSV, JSON, JSON Lines and a message', async () => {
    const files = {
      'a.csv': csvOf([record]),
      'a.json': JSON.stringify([record], null, 4),
      'a.jsonl': JSON.stringify(record),
    };
    for (const [name, content] of Object.entries(files)) {
      const { posts, messages } = await read(name, content);
      expect([posts, messages]).toEqual([[{ ...post, from_file: true }], []]);
    }
    expect(acceptPost(record)).toEqual({ post, warnings: [] });
  });
});

describe('a message', () => {
  const status = {
    created_at: 'Fri May 31 18:00:00 +0800 2024',
    id: 7,
    mid: '7',
    text: `<a href="/">${text}</a>`,
    source: 'iPhone 15 Pro',
    user: { screen_name: author },
  };

  it("loses its source only as a whole status of Weibo's API", () => {
    expect(acceptPost(status).post).toEqual(POST);
    expect(acceptPost({ card_type: 9, mblog: status }, { source: 'weibo' }).post).toEqual({
      ...POST,
      source: 'weibo',
    });
    const borrowing = { id: 7, content: text, source: 'mine', screen_name: author, publish_time: spelled };
    expect(acceptPost(borrowing).post).toEqual({ ...POST, source: 'mine' });
    expect(() => acceptPost({ statuses: [status, status] })).toThrow('several posts');
  });

  it('with a text and a source keeps both and its id, and gains the rest', () => {
    const own = { text: '甲<br>乙', source: 'mine' };
    const { post } = acceptPost({
      ...own,
      mid: '7',
      screen_name: author,
      publish_time: spelled,
      comments_count: 2,
    });
    expect(post).toEqual({
      ...acceptPost(own).post,
      ...own,
      author,
      created_at: POST.created_at,
      comments: 2,
    });
    expect(acceptPost(post).post).toEqual(post);
  });

  it('under our own names is taken as it stands', () => {
    const fields = { id: '无', text: '甲 &amp; 乙', author: '无' };
    expect(acceptPost({ ...fields, link: {}, comments: ['顶'] })).toMatchObject({
      post: fields,
      warnings: [],
    });
  });
});

it.each([
  ['4.98765E+15', 'bid', 'NAMcXhf8x', '4987651234109765'],
  ['4987651234109760', 'bid', 'NAMcXhf8x', '4987651234109765'],
  ['7.37512E+18', 'aweme_url', 'https://example.com/video/7375123456789012345', '7375123456789012345'],
  ['4750000000000000', 'bid', 'NAMcXhf8x', '4750000000000000'],
])('restores the id %s from its %s, where they agree', async (id, name, copy, whole) => {
  expect(await read('a.csv', csvOf([{ id, text, [name]: copy }]))).toMatchObject({
    posts: [{ id: whole }],
    messages: [],
  });
});

it('keeps the posts whose ids cannot be restored, and says so', async () => {
  const { posts, messages } = await read('a.csv', 'id,text\n4.9E+15,甲\n4.9E+15,乙');
  expect(new Set(posts.map(({ id }) => id)).size).toBe(2);
  expect(messages).toEqual([expect.stringMatching(/2 posts: a spreadsheet has rounded the id/)]);
});

it.each([
  ['转发微博', true],
  ['回复@江城快报:[心][国家队]好 http://t.cn/A6x //@乙:这条写得很不错', true],
  ['快看！@青禾市民 @云溪镇民', true],
  ['#地铁开通第一天# 好', true],
  ['#地铁开通第一天#', false],
  ['我已经坐过一次了', false],
])('a repost with the comment %j gets its original: %s', async (comment, isQuoted) => {
  const content = csvOf([{ 正文: comment, 源用户昵称: '甲', 源微博正文: text }]);
  const quoting = `${comment}//@甲:${text}`;
  expect((await read('a.csv', content)).texts).toEqual([isQuoted ? quoting : comment]);
  expect((await read('a.csv', content, { withOriginals: true })).texts).toEqual([quoting]);
});
