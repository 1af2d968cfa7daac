import type { Engine } from '#workers';
import { openSelector } from '../selector.js';
import type { PreparedPost, SelectedPost, SelectorSettings, WithText } from '../types.js';

export default async function openEngine(
  settings: SelectorSettings,
): Promise<Engine<WithText<PreparedPost>, SelectedPost, null>> {
  const selector = await openSelector(settings);
  return { info: null, run: (posts) => selector.select(posts) };
}
