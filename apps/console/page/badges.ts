import type { Item } from '../src/answers.js';
import { type Child, element } from './dom.js';
import { text } from './language.js';

/** Most posts are neutral news, so only the others are marked. */
export function badges({ kind, tone }: Pick<Item, 'kind' | 'tone'>): Child[] {
  return [
    kind !== null && kind !== 'news' && element('span.badge', { title: text('kind') }, text(kind)),
    tone !== null && tone !== 'neutral' && element(`span.badge.${tone}`, { title: text('tone') }, text(tone)),
  ];
}
