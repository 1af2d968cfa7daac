import type { Predictor } from '#workers';
import type { ModelDescription } from '../models.js';
import { openSummarizer } from '../summarizer.js';
import type { SelectedPost, SummarizerSettings, Summary, WithText } from '../types.js';

export default async function openPredictor(
  settings: SummarizerSettings,
  model = settings.model,
): Promise<Predictor<WithText<SelectedPost>, Summary, ModelDescription>> {
  const summarizer = await openSummarizer({ ...settings, model });
  return {
    version: summarizer.model.version,
    info: summarizer.model,
    run: (posts) => summarizer.summarize(posts),
  };
}
