import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { cleanPost } from './clean-post.js';
import { readingWindow } from './reading-window.js';

const BODY = '地铁5号线今天开通。';

describe('cleanPost', () => {
  it.each([
    `${BODY}http://t.cn/A6abc12 `,
    `${BODY} https://example.com/a?b=1#c`,
    `${BODY}[鼓掌][doge]\u200b\u200b`,
    `${BODY} \u200b...展开全文`,
    `${BODY}...全文 [组图共2张]\u00a0原图\u00a0`,
    `${BODY}江城快报的微博视频 . `,
    `${BODY}\nL\n江城快报的微博视频\n收起\nd`,
    `${BODY}江城快报的秒拍视频（使用 #秒拍# 录制）`,
    `${BODY}O地铁线路图一览`,
    `${BODY}全文：\n网页链接`,
    `${BODY}（江城快报）#出行# @江城地铁`,
    `:#出行# #江城#${BODY}`,
    `<!--body.begin--> ${BODY}`,
    `${BODY}//@某网友:这是被引用的另一段话`,
    `转发微博//@某网友:说得有道理的评论//@江城快报:${BODY}`,
    `哈哈哈哈哈[笑cry]//@江城快报：${BODY}`,
    `转发理由:转发微博\n原始用户: 江城快报\n转发内容: ${BODY}`,
    `转发微博\n- 转发 @江城快报: ${BODY}`,
    `#${BODY}#`,
    `:${BODY}${BODY}`,
    `${BODY}⬇️详情 @江城地铁`,
  ])('leaves the words of %j', (post) => expect(cleanPost(post).text).toBe(BODY));

  it.each([
    '一家人👨‍👩‍👧在𠮷野家吃飯，iPhone 15 Pro降了3.5%',
    '政办发[2024]12号文件提到1#楼和2#楼',
    '他学了C#和F#两门语言',
    '她发布的微博视频显示，救援已经展开',
    '血库告急。O型血最为紧缺',
    '知友【某某】去了现场',
    '帖子里写着<script>alert(1)</script>',
  ])('does not touch %j', (post) => expect(cleanPost(post).text).toBe(post));

  it('keeps the words of a hashtag in a sentence', () => {
    expect(cleanPost('#新线开通#，今天是\n#地铁日#\n的第一天，欢迎来#江城#')).toMatchObject({
      text: '新线开通，今天是地铁日的第一天，欢迎来江城',
      hashtags: ['新线开通', '地铁日', '江城'],
    });
  });

  it('does not run a list of hashtags into the words around it', () => {
    expect(cleanPost('新线今天开通\n#地铁#\n#出行#\n欢迎乘坐').text).toBe('新线今天开通 地铁 出行 欢迎乘坐');
  });

  it('takes the headline out, and its echo in a link card', () => {
    expect(cleanPost(`#出行#【\n#江城新线开通#\n了】${BODY}江城新线开通了`)).toMatchObject({
      text: BODY,
      headline: '江城新线开通了',
      onlyHeadline: false,
    });
  });

  it('gives the headline when the post says nothing else', () => {
    expect(cleanPost('【#江城新线开通#】详情请看↓ http://t.cn/A6')).toMatchObject({
      text: '江城新线开通',
      onlyHeadline: true,
    });
  });

  it('only deletes', () => {
    const parts = [
      '#',
      '【',
      '】',
      '//@甲:',
      '[心]',
      ' ',
      '\n',
      '\u200b',
      '😀',
      '𠮷',
      '\ud83d',
      '\x01',
      'http://t.cn/a',
      '的微博视频',
      '。',
      BODY,
    ];
    const posts = fc
      .array(fc.constantFrom(...parts), { maxLength: 30, size: 'max' })
      .map((all) => all.join(''));
    const property = fc.property(posts, (post) => {
      const { text, offsets } = cleanPost(post);
      const characters = [...post];
      expect(offsets.map((offset) => characters[offset].replace(/\s/, ' ')).join('')).toBe(text);
      expect(offsets).toEqual([...new Set(offsets)].sort((a, b) => a - b));
    });
    fc.assert(property, { seed: 1, numRuns: 2000 });
  });
});

describe('readingWindow', () => {
  it.each([
    ['😀很短', 10, '😀很短'],
    ['他说：“明天开通。”随后离开了现场', 14, '他说：“明天开通。”'],
    ['好。新线明天开通，全程票价四元', 12, '好。新线明天开通，'],
    ['全年客流达到12345.6万人次', 10, '全年客流达到'],
  ])('ends %j at the best stop', (text, most, window) => {
    expect([...text].slice(0, readingWindow(text, most)).join('')).toBe(window);
  });
});
