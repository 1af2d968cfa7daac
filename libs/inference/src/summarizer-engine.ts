import {
  type ModelDescription,
  openSummarizer,
  type SelectedPost,
  type SummarizerSettings,
  type Summary,
  type WithText,
} from '#summary';
import type { Engine } from './types.js';

export default async function openEngine(
  settings: SummarizerSettings,
  model = settings.model,
): Promise<Engine<WithText<SelectedPost>, Summary, ModelDescription>> {
  const summarizer = await openSummarizer({ ...settings, model });
  return {
    version: summarizer.model.version,
    info: summarizer.model,
    run: (posts) => summarizer.summarize(posts),
  };
}
