import type { ModelReference, Predictor } from '#workers';
import { describeModel } from '../models.js';
import { openSummarizer } from '../summarizer.js';
import type { ModelDescription, SelectedPost, SummarizerSettings, Summary, WithText } from '../types.js';
import { samplePost } from './sample-post.js';

/** Before the model is loaded, since it cannot be unloaded. */
async function checkVersion({ folder, version }: ModelReference): Promise<void> {
  const found = (await describeModel(folder)).version;
  if (found !== version) throw new Error(`${folder} now holds the model ${found}, not ${version}`);
}

export default async function openPredictor(
  settings: SummarizerSettings,
  model?: ModelReference,
): Promise<Predictor<WithText<SelectedPost>, Summary, ModelDescription>> {
  if (model) await checkVersion(model);
  const summarizer = await openSummarizer({ ...settings, model: model?.folder ?? settings.model });
  return {
    info: summarizer.model,
    run: (posts) => summarizer.summarize(posts),
    sample: async () => ({ ...(await samplePost()), selector: 'none', keywords: [] }),
  };
}
