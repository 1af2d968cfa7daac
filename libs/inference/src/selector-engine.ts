import {
  openSelector,
  type PreparedPost,
  type SelectedPost,
  type SelectorSettings,
  type WithText,
} from '#summary';
import type { Engine } from './types.js';

export default async function openEngine(
  settings: SelectorSettings,
): Promise<Engine<WithText<PreparedPost>, SelectedPost, null>> {
  const selector = await openSelector(settings);
  return { info: null, run: (posts) => selector.select(posts) };
}
