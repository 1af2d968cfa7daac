import { cpSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { describe, expect, it } from 'vitest';
import { decodeKeywords, decodeLattice } from '#contracts';
import { BUNDLED_MODELS, describeModel, openSelector } from './index.js';
import { openModel } from './summarize.fixture.js';

const [abridging, free] = [await openModel(), await openModel(BUNDLED_MODELS.free)];
const NEWS = '青禾市交通局今天宣布，地铁12号线将于9月28日正式开通运营，线路全长36公里，共设24座车站。';

describe('a version', () => {
  it("of the first release's model is as it was, whatever the selector", async () => {
    const { versions, defaultSelector } = await describeModel(BUNDLED_MODELS.free);
    expect([defaultSelector, ...new Set(Object.values(versions))]).toEqual([
      'encoder',
      'lccn-small@c7d4e10b294f',
    ]);
  });

  it('of a model that abridges covers the selector in use, and no other', async () => {
    const folder = mkdtempSync(join(tmpdir(), 'zhaiyao-model-'));
    cpSync(BUNDLED_MODELS.abridging, folder, { recursive: true });
    const before = (await describeModel(folder)).versions;
    const config = join(folder, 'bert/config.json');
    writeFileSync(config, `${readFileSync(config, 'utf8')}\n`);
    const after = (await describeModel(folder)).versions;
    rmSync(folder, { recursive: true });
    expect(new Set(Object.values(before)).size).toBe(5);
    expect(Object.keys(before).filter((selector) => before[selector] !== after[selector])).toEqual(['bert']);
  });
});

it('each model makes its own summary of a post that was selected for the other', async () => {
  for (const [own, other] of [
    [abridging, free],
    [free, abridging],
  ])
    expect(await own.summarizer.summarize(await other.select([NEWS]))).toEqual(await own.summarize([NEWS]));
});

it('refuses the small selector for a model that writes freely', async () => {
  await expect(free.select([NEWS], 'small')).rejects.toThrow(/needs a model that abridges/);
});

describe("the first release's messages, whose window lacks the post's denial", () => {
  const fixture = (name) => readFileSync(new URL(`../fixtures/${name}-1.json`, import.meta.url));

  it('give the line that a new message would', async () => {
    const [lattice, keywords] = [decodeLattice(fixture('lattice')), decodeKeywords(fixture('keywords'))];
    const { post } = lattice;
    const selector = await openSelector({ engine: 'onnx', device: 'cpu', threads: 1 });
    const [selected] = await selector.select([{ ...lattice.prepared, post }]);
    const [expected] = await abridging.summarize([post]);
    expect(expected.summary).toContain('谣言');
    expect(
      await abridging.summarizer.summarize([
        { ...selected, post },
        { ...keywords.selected, post },
      ]),
    ).toEqual([expected, expected]);
  });

  it('are still read by the model that writes freely', async () => {
    const { post, selected } = decodeKeywords(fixture('keywords'));
    const [summary] = await free.summarizer.summarize([{ ...selected, post }]);
    expect(summary).toMatchObject({
      method: 'lccn',
      selector: 'encoder',
      kind: null,
      cut: null,
      title: summary.summary,
    });
  });
});
