import type { Predictor } from '#workers';
import { openSelector } from '../selector.js';
import type { PreparedPost, SelectedPost, SelectorSettings, WithText } from '../types.js';
import { samplePost } from './sample-post.js';

export default async function openPredictor(
  settings: SelectorSettings,
): Promise<Predictor<WithText<PreparedPost>, SelectedPost, null>> {
  const selector = await openSelector(settings);
  return { info: null, run: (posts) => selector.select(posts), sample: samplePost };
}
