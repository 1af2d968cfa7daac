import { openSummarizer, type SelectedPost, type SummarizerSettings, type Summary } from '#summary';
import type { Engine } from './types.js';

export interface ModelInfo {
  modelVersion: string;
  /** The segmenters that the model was trained with. */
  segmenters: string[];
}

export default async function openEngine(
  settings: SummarizerSettings,
  model = settings.model,
): Promise<Engine<SelectedPost, Summary, ModelInfo>> {
  const summarizer = await openSummarizer({ ...settings, model });
  const { modelVersion, segmenters } = summarizer;
  return {
    version: modelVersion,
    info: { modelVersion, segmenters },
    run: (posts) => summarizer.summarize(posts),
  };
}
