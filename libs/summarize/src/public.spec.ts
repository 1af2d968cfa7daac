import { expect, it, onTestFinished } from 'vitest';
import { InvalidPostError, Summarizer } from './public.js';

const TEXT =
  '市交通局今天宣布，第8路公交车将于下月起延长运营时间，末班车推迟到深夜发车，方便沿线居民夜间出行。';

it.each([
  [{ beem: 2 }, /Unrecognized key: "beem"/],
  [{ beam: 0, device: 'tpu' }, /at beam[^]*at device/],
  [{ onWarning: true }, /expected a function/],
  ['models/mine', /expected object/],
  [{ model: 'no-such-model' }, /no-such-model is not a model folder/],
])('refuses to open with %j', (options, message) =>
  expect(Summarizer.open(options)).rejects.toThrow(message),
);

it('takes texts and posts, names a bad one, and finishes its calls before it closes', async () => {
  const warnings = [];
  const summarizer = await Summarizer.open({ workers: 1, onWarning: (message) => warnings.push(message) });
  onTestFinished(() => summarizer.close());

  await expect(summarizer.summarize(TEXT)).rejects.toThrow('takes an array');
  const error = await summarizer.summarize([TEXT, ' ']).catch((error) => error);
  expect(error).toBeInstanceOf(InvalidPostError);
  expect(error).toMatchObject({ index: 1, message: 'post 1: text is empty' });
  expect(await summarizer.summarize([])).toEqual([]);

  const posts = [
    TEXT,
    { id: 7, text: TEXT, created_at: new Date(1e12) },
    { text: '早安', created_at: 'soon' },
  ];
  const [[bare, dated, short]] = await Promise.all([summarizer.summarize(posts), summarizer.close()]);
  expect(bare.method).toBe('lccn');
  expect(dated).toEqual({ ...bare, id: '7', posted_at: '2001-09-09T01:46:40.000Z' });
  expect(short).toMatchObject({ summary: '早安', method: 'verbatim', posted_at: null });
  expect(warnings).toEqual([expect.stringMatching(/^post 2: kept with no date/)]);
  await expect(summarizer.summarize([TEXT])).rejects.toThrow('closed');
});
