import { mkdtempSync, readFileSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { Readable } from 'node:stream';
import { gzipSync } from 'node:zlib';
import { describe, expect, it } from 'vitest';
import { latticePairs, readCorpusFile, Sampler } from './corpus.js';
import { faultsOf } from './evaluation/faults.js';
import { estimate, harvest, readPairs, rouge } from './index.js';

const temporary = () => mkdtempSync(join(tmpdir(), 'zhaiyao-training-'));
function fileWith(name, content) {
  const path = join(temporary(), name);
  writeFileSync(path, content);
  return path;
}
const jsonLines = (pairs) => pairs.map((pair) => JSON.stringify(pair)).join('\r\n\r\n');

describe('rouge', () => {
  it('clips counts, keeps punctuation and drops white space', () => {
    // 好好好，A against 好，好AB: four shared characters, one shared bigram (好，), and 好，A or 好好A in order.
    expect(rouge('好好 好，A', '好，好AB')).toEqual([80, 25, 60]);
    expect(rouge('', '好')).toEqual([0, 0, 0]);
  });

  it('has a bootstrap interval as wide as theory says', () => {
    const { mean, low, high } = estimate(Array.from({ length: 400 }, (_, pair) => (pair % 2) * 100));
    expect([mean, low, high]).toEqual([50, expect.closeTo(45.1, 0), expect.closeTo(54.9, 0)]);
  });
});

it.each([
  ['涨3.5%的iPhone', []],
  ['涨3%', ['number']],
  ['Phone涨价', ['latin']],
  ['《“协议》”', ['bracket']],
  ['新手机涨价新手机，', ['repeat', 'ending']],
])('faultsOf finds in %s: %j', (summary, faults) =>
  expect(faultsOf(summary, 'iPhone涨3.5%')).toEqual(faults),
);

describe('readPairs', () => {
  const pair = { text: '气温 <0℃ & 有雪', summary: '今天有雪' };

  it('reads JSON Lines, with a BOM or gzipped', async () => {
    expect(await readPairs(fileWith('a.jsonl', `\ufeff${jsonLines([pair, pair])}`))).toEqual([pair, pair]);
    expect(await readPairs(fileWith('a.jsonl.gz', gzipSync(jsonLines([pair]))))).toEqual([pair]);
  });

  it("reads LCSTS's PART files, less the pairs scored under 3", async () => {
    const doc = (label) =>
      `<doc id=0>\n${label ? `    <human_label>${label}</human_label>\n` : ''}    <summary>\n        ${pair.summary}\n    </summary>\n` +
      `    <short_text>\n        ${pair.text}\n    </short_text>\n</doc>\n`;
    expect(await readPairs(fileWith('PART_II.txt', doc() + doc(2) + doc(3)))).toEqual([pair, pair]);
  });

  it.each([
    [`${JSON.stringify(pair)}\n{"text"`, /line 2 is not JSON/],
    ['{"text": "只有正文"}', /line 1 needs a "text" and a "summary"/],
    [Buffer.from('7b2274657874223a22d6d0cec4227d', 'hex'), /not valid for encoding utf-8/],
    ['\n', /holds no pairs/],
  ])('names the cause of a bad file', (content, message) =>
    expect(readPairs(fileWith('a.jsonl', content))).rejects.toThrow(message),
  );
});

it('the sampler follows the weights as they change, and repeats no pair before the others', async () => {
  const pairs = Array.from({ length: 500 }, (_, count) => ({
    text: `市图书馆新增${count}个座位`,
    summary: `新增${count}个座位`,
  }));
  const files = [
    await readCorpusFile(`${fileWith('a.jsonl', jsonLines(pairs))}=3..0`),
    await readCorpusFile(`${fileWith('b.jsonl', jsonLines(pairs))}=1`),
  ];
  const sampler = new Sampler(files, latticePairs({ segmenters: [], window: 140 }), 1);
  const drawn = (progress) =>
    Array.from({ length: 32 }, () => sampler.nextBatch(16, progress))
      .flat()
      .filter(({ style }) => style === 'a');
  const early = drawn(0);
  expect(early.length / 512).toBeCloseTo(0.75, 1);
  expect(new Set(early.map(({ summary }) => summary)).size).toBe(early.length);
  expect(drawn(1)).toEqual([]);
});

it('harvest keeps one pair of each story', async () => {
  const body = '市图书馆从下周一起延长开放时间，每天晚上十点闭馆，并新增两百个自习座位，读者可以提前预约。';
  const posts = [
    `【#图书馆延长开放时间#】${body} http://t.cn/abc`,
    `【图书馆新增自习座位】好消息！${body}`,
    '【图书馆延长开放时间】区图书馆也宣布延长开放时间，周末的儿童阅览室将开到晚上八点，欢迎家长带孩子前来。',
    '【快讯】地铁三号线北段将于十月开通，全长十八公里，沿线设十二座车站，预计每天运送乘客二十万人次。',
    body,
  ];
  const out = temporary();
  expect(await harvest(Readable.from(posts), out, 0)).toEqual({
    posts: 5,
    withoutHeadline: 1,
    unfit: 1,
    duplicates: 2,
    train: 1,
    valid: 0,
  });
  expect(JSON.parse(readFileSync(join(out, 'train.jsonl'), 'utf8'))).toEqual({
    text: body,
    summary: '图书馆延长开放时间',
  });
  await expect(harvest(Readable.from(posts), out, 0)).rejects.toThrow(/exists already/);
});
