import { readFileSync } from 'node:fs';
import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { openModel } from './summarize.fixture.js';

const { summarize } = await openModel();
const one = async (post) => (await summarize([post]))[0];

const CASES = readFileSync(new URL('../../truth/fixtures/truth.jsonl', import.meta.url), 'utf8')
  .trim()
  .split('\n')
  .map((line) => JSON.parse(line));
const NEWS = '青禾市交通局今天宣布，地铁12号线将于9月28日正式开通运营，线路全长36公里，共设24座车站。';
const GREETING =
  '亲爱的朋友们大家早上好呀，新的一天又开始啦，希望大家今天都能有个好心情。小编昨晚又熬夜追剧了，现在真是困得不行。' +
  '感谢大家一直以来的支持和陪伴，你们的每一条留言我都有认真看哦。天气变凉了，记得多穿点衣服，好好吃饭好好睡觉。' +
  '不知道你们周末都去哪儿玩了，反正我是在家躺了两天，哈哈。';

it('keeps the truth of every case, in the summary and in the title', async () => {
  const summaries = await summarize(CASES.map(({ text }) => text));
  const untrue = CASES.flatMap((truth, post) =>
    [summaries[post].summary, summaries[post].title].filter(
      (line) => !line || (new RegExp(truth.if).test(line) && !new RegExp(truth.then).test(line)),
    ),
  );
  expect(untrue).toEqual([]);
});

it('gives any post stretches of itself, in order, in 1 to 40 characters', async () => {
  const sentences = [...CASES.map(({ text }) => text), GREETING].flatMap((text) => text.split(/(?<=[，。])/));
  const posts = fc.sample(fc.array(fc.constantFrom(...sentences), { minLength: 4, maxLength: 24 }), {
    seed: 1,
    numRuns: 80,
  });
  const written = (await summarize(posts.map((post) => post.join('')))).filter(
    ({ method }) => method !== 'verbatim',
  );
  expect(written.length).toBeGreaterThan(60);
  for (const { summary, pieces, method, score } of written) {
    expect([method, score <= 0]).toEqual(['lccn', true]);
    expect([...summary].length).toBeLessThanOrEqual(40);
    const starts = pieces.filter(({ copied }) => copied).map(({ start }) => start);
    expect(starts).toEqual(starts.toSorted((a, b) => a - b));
    expect(pieces.filter(({ copied, text }) => !copied && !'，： '.includes(text))).toEqual([]);
  }
});

describe('finds the news', () => {
  it.each([
    ['past the first window', GREETING + NEWS, true],
    ['in the last words', `${GREETING}好了，不闲聊了。${NEWS.slice(0, 34)}`, true],
    ['far past it', GREETING.repeat(40) + NEWS + GREETING, true],
    [
      'in a quoted post',
      `等了这么多年终于等到这一天啦，以后再也不用早起挤公交了，真是太开心了，哈哈哈哈//@青禾发布:${NEWS}`,
      false,
    ],
    [
      'after English',
      `${'The city will open a new metro line in September, officials said today. '.repeat(3)}${NEWS}`,
      true,
    ],
    ['in a short post', NEWS, false],
  ])('%s', async (_, text, cut) => {
    expect(await one(text)).toMatchObject({
      summary: expect.stringMatching(/地铁12号线.*开通/),
      kind: 'news',
      cut,
    });
  });

  it('that the headline names', async () => {
    const other = '青禾市气象台今天发布寒潮蓝色预警，预计全市最低气温将下降8度，山区有小到中雪。';
    const text = other + GREETING + NEWS;
    expect((await one(text)).summary).toContain('寒潮');
    expect((await one(`【地铁12号线9月28日开通】${text}`)).summary).toContain('地铁12号线');
  });
});

it('does not stop at a date when the post goes on to deny all of its opening', async () => {
  const story =
    '位于青禾市东郊工业园区的北岭食品加工厂把全部过期原料重新包装后卖给了周边的几十所学校和幼儿园。';
  const { summary } = await one(
    `11月26日，${story.repeat(3)}市场监管局连夜调查并走访了全部相关学校之后郑重表示上述说法不实。该厂今天照常生产。`,
  );
  expect(summary).toMatch(/不实|照常/);
});

describe('the title', () => {
  it.each([[`【地铁12号线9月28日开通】${NEWS}`], [{ text: NEWS, headline: '地铁12号线9月28日开通' }]])(
    "is the author's headline where that tells the news",
    async (post) => {
      expect((await one(post)).title).toBe('地铁12号线9月28日开通');
    },
  );

  it.each([
    `【夜读】${NEWS}`,
    `【地铁12号线什么时候开通？】${NEWS}`,
    `这是谣言//@青禾身边事:【地铁12号线9月28日开通】${NEWS}`,
    '【青禾市地铁2号线下月起涨价至8元】近日网传青禾市地铁2号线下月起涨价至8元。市交通局今天回应称，该消息不实。',
    NEWS,
  ])('is the summary for %s', async (post) => {
    const { title, summary } = await one(post);
    expect(title).toBe(summary);
  });
});

it.each([
  [
    '白鹭县一家化工厂昨夜发生爆炸，造成3人死亡、12人受伤，事故原因正在调查，企业负责人已被控制。',
    'news',
    'negative',
  ],
  [
    '全场夏装低至三折，满200再减30！关注并转发本条微博，抽10位粉丝送出防晒礼盒，快来参加吧！',
    'advert',
    'positive',
  ],
  ['这家酒店的隔音实在太差了，房间又小又脏，前台的态度也很不好，以后再也不会来住了。', 'opinion', 'negative'],
])('reads %s as %s, and %s', async (text, kind, tone) => {
  expect(await one(text)).toMatchObject({ kind, tone, selector: 'small' });
});
