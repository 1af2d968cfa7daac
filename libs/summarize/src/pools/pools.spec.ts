import { expect, it } from 'vitest';
import { openSegmenters } from '#lattice';
import { openSummarizer, preparePost } from '#summarize';
import { inventedPosts } from '../../../../tools/deployment/invented-posts.js';
import { ModelUnavailableError, PostInferenceError } from '#workers';
import { openSelectorPool, openSummarizerPool } from './pools.js';

const settings = { engine: 'onnx', device: 'cpu', workers: 1 } as const;

it("gives the bundled model's own summaries, and fails only a post that the model cannot read", async () => {
  const segmenters = await openSegmenters({ pkuseg: [] });
  const selector = await openSelectorPool({ ...settings, selector: 'tfidf' });
  const texts = [...inventedPosts(0, 4).map(({ text }) => text), '早安', 'Hello, world'];
  const posts = await Promise.all(
    texts
      .map((text) => ({ text }))
      .map(async (post) => ({
        ...(await selector.select({ ...preparePost(post, segmenters), post })),
        post,
      })),
  );
  await selector.close();
  const expected = await (await openSummarizer({ ...settings, threads: 1 })).summarize(posts);

  const pool = await openSummarizerPool(settings);
  const unreadable = pool.summarize({ ...posts[0], keywords: null } as never).catch((error) => error);
  const summaries = await Promise.all(posts.map((post) => pool.summarize(post)));
  expect(await unreadable).toBeInstanceOf(PostInferenceError);
  const model = { folder: pool.model.folder, version: 'earlier' };
  await expect(pool.summarize(posts[0], { model })).rejects.toEqual(
    new ModelUnavailableError(`${model.folder} now holds the model ${pool.model.version}, not earlier`),
  );
  await pool.close();
  expect(summaries.map(({ pieces }) => pieces)).toEqual(expected.map(({ pieces }) => pieces));
  expect(pool.model.versions.tfidf).toBe(expected[0].modelVersion);
});

it('names a model folder that cannot be opened', async () => {
  await expect(openSummarizerPool({ ...settings, model: 'no-such-model' })).rejects.toThrow('no-such-model');
});
