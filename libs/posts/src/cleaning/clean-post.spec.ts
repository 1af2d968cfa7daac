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
    `${BODY}>>江城小记`,
    `${BODY}戳更多\n#新线开通#\n>>`,
    `${BODY}#出行# 来源：江城快报 #地铁#`,
    `${BODY}（江城快报）编辑：小禾 审核：老周`,
    `${BODY}详情↓ 新线沿途车站一览`,
    `${BODY}戳视频↓↓转发周知！`,
    `${BODY}更多消息：#甲队夺冠# #乙剧定档#`,
    `${BODY}\n#出行#\n#地铁#\n新线沿途车站一览`,
    `${BODY}\n#出行# \n江城晚报\n网页链接`,
    `{%video id=1%}${BODY}`,
    `${BODY}[笑哭R][tv_微笑][新出的脸]`,
    `${BODY} #出行#地铁#江城`,
    `${BODY}#出行 #地铁`,
  ])('leaves the words of %j', (post) => expect(cleanPost(post).text).toBe(BODY));

  it.each([
    '一家人👨‍👩‍👧在𠮷野家吃飯，iPhone 15 Pro降了3.5%',
    '政办发[2024]12号文件提到1#楼和2#楼',
    '他学了C#和F#两门语言',
    '她发布的微博视频显示，救援已经展开',
    '血库告急。O型血最为紧缺',
    '知友【某某】去了现场',
    '恭喜小禾获得【江城地铁纪念票一套】。',
    '他入选了[国家队]名单',
    '他终于入选了[国家队]。',
    '利润同比增长-6.8%',
    '-5℃的江城下雪了',
    '警方已介入。转发谣言者被拘留',
    '她接到短信，点击链接后被骗5万元',
    '这是他唯一的收入来源：摆摊',
    '算法课讲了大O表示法以及它的几种用途',
    '他在榜上排名 #1',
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
      '\x03',
      '3',
      '（网传）',
      '[某队]',
      '转发周知',
      'http://t.cn/a',
      '的微博视频',
      '。',
      BODY,
    ];
    const posts = fc
      .array(fc.constantFrom(...parts), { maxLength: 30, size: 'max' })
      .map((all) => all.join(''));
    const property = fc.property(posts, (post) => {
      const cleaned = cleanPost(post);
      const characters = [...post];
      const headlines = cleaned.passages.flatMap(({ headline }) => headline ?? []);
      return [cleaned, ...cleaned.passages, ...headlines, ...cleaned.labels].every(
        ({ text, offsets }) =>
          [...text].length === offsets.length &&
          [...text].every((kept, index) => kept === ' ' || kept === characters[offsets[index]]) &&
          offsets.every((offset, index) => index === 0 || offset > offsets[index - 1]),
      );
    });
    fc.assert(property, { seed: 1, numRuns: 2000 });
  });

  it('never joins two numbers', () => {
    const noise = fc.constantFrom('[赞]', '[笑哭R]', '<br>', '\ue627', '{%a%}', '网页链接');
    const sides = fc.constantFrom(
      ['3', '1'],
      ['3.', '5'],
      ['3', '.5'],
      ['三', '十'],
      ['5', '万'],
      ['Air', 'Pro'],
    );
    const property = fc.property(sides, fc.array(noise, { minLength: 1 }), ([left, right], between) => {
      expect(cleanPost(`本场比分${left}${between.join('')}${right}了`).text).toBe(
        `本场比分${left} ${right}了`,
      );
    });
    fc.assert(property, { seed: 1 });
    expect(cleanPost('今年是第5#5G大会#的主场').text).toBe('今年是第5 5G大会的主场');
    expect(cleanPost('已有1\u200b5人报名参加').text).toBe('已有15人报名参加');
  });

  it.each([
    ['#暴雨预警 #江城 #天气', ['暴雨预警', '江城', '天气']],
    ['#暴雨#江城#天气', ['暴雨', '江城', '天气']],
    ['今天下大雨了 #暴雨#江城#天气#出行', ['暴雨', '江城', '天气', '出行']],
    ['#暴雨 今天江城下大雨。#江城 #天气', ['暴雨', '江城', '天气']],
    ['#暴雨 今天江城下大雨 #江城', ['暴雨', '江城']],
    ['#暴雨[话题]# #江城[话题]##天气[话题]#', ['暴雨', '江城', '天气']],
    ['#小禾 降维打击#', ['小禾 降维打击']],
    ['#小禾 降维打击#太强了 #江城#', ['小禾 降维打击', '江城']],
    ['#小禾#和#老周#合唱', ['小禾', '老周']],
    ['#小禾#携手#老周#合唱', ['小禾', '老周']],
    ['#小禾#再唱#老周 新歌#', ['小禾', '老周 新歌']],
  ])('finds the hashtags of %j', (post, hashtags) => expect(cleanPost(post).hashtags).toEqual(hashtags));

  it.each([
    [`#辟谣# 【新线开通】${BODY}#江城#`, ['辟谣', '江城']],
    [`【网传】【江城新线开通】${BODY}`, ['网传']],
    [`【新线开通】【辟谣】${BODY}`, ['辟谣']],
    [`（网传）${BODY}`, ['网传']],
    [`【新线开通】${BODY}【辟谣】`, ['辟谣']],
    [`${BODY}[不实]`, ['不实']],
    [`${BODY}来源：网传截图`, ['来源：网传截图']],
    [`#江城新线今天开通了#${BODY}`, ['江城新线今天开通了']],
  ])('keeps the labels of %j', (post, labels) => {
    const cleaned = cleanPost(post);
    expect(cleaned.text).toBe(BODY);
    expect(cleaned.labels.map(({ text }) => text)).toEqual(labels);
  });

  it('keeps every passage, and takes the quoted post over a short reaction', () => {
    expect(cleanPost(`这也太快了吧朋友们//@甲:假的//@江城快报:【江城新线开通】${BODY}`)).toMatchObject({
      text: BODY,
      headline: '江城新线开通',
      main: 2,
      passages: [
        { text: '这也太快了吧朋友们', headline: null, quoted: false },
        { text: '假的', quoted: true },
        { text: BODY, headline: { text: '江城新线开通' }, quoted: true },
      ],
    });
  });

  it.each([
    ['详情请点击下方链接查看', true],
    ['江城市应急管理局8月9日发布情况通报', true],
    ['假的', false],
    ['该消息不实，详情稍后通报', false],
    ['已有3人获救', false],
  ])('under a headline that tells the news, %j gives way: %j', (body, onlyHeadline) => {
    const headline = '江城一仓库坍塌，伤者已送医';
    expect(cleanPost(`【${headline}】${body}`)).toMatchObject({
      text: onlyHeadline ? headline : body,
      onlyHeadline,
    });
  });

  it('gives the words of the hashtags when there are no others', () => {
    expect(cleanPost('更多新闻\n#甲队夺冠##乙剧 定档#').text).toBe('甲队夺冠 乙剧 定档');
    expect(cleanPost('#东湖大桥垮塌#假的').text).toBe('东湖大桥垮塌 假的');
  });

  it('finds a headline behind a greeting and a run of emoji, but not behind a denial', () => {
    const news = `${'🇨🇳'.repeat(60)}#出行#【江城地铁新线开通】${BODY}`;
    expect(cleanPost(`早上好！${news}`)).toMatchObject({ text: BODY, headline: '江城地铁新线开通' });
    expect(cleanPost(`假的！${news}`).text).toBe(`假的！🇨🇳出行【江城地铁新线开通】${BODY}`);
  });

  it.each([
    '#',
    '#甲',
    '#甲 ',
    '#甲#',
    '[甲]',
    '【甲】',
    '😀',
    '↓',
    '戳',
    '。转发',
    '>',
    '//@甲:',
    '{%',
    '3[心]',
    ' ',
    '（网传）',
  ])('is quick on nothing but %j', (part) => {
    const start = performance.now();
    cleanPost(part.repeat(20_000 / part.length));
    expect(performance.now() - start).toBeLessThan(2000);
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
