import type { Item } from '../../src/answers.js';
import { type Child, element } from '../dom.js';
import { roughly, shownTime, text } from '../language.js';

/** Most posts are neutral news, so only the others are marked. */
export function badges({ kind, tone }: Partial<Pick<Item, 'kind' | 'tone'>>): Child[] {
  return [
    kind && kind !== 'news' && element('span.badge', { title: text('kind') }, text(kind)),
    tone && tone !== 'neutral' && element(`span.badge.${tone}`, { title: text('tone') }, text(tone)),
  ].map((badge) => badge ?? null);
}

export function reach(counts: Pick<Item, 'reposts' | 'comments' | 'likes'>): Child {
  const parts = (['reposts', 'comments', 'likes'] as const).flatMap((name) => {
    const count = counts[name];
    return count ? text(name, count < 1000 ? count : roughly(count)) : [];
  });
  return parts.length > 0 && element('span.reach', {}, parts.join(' · '));
}

export const postedAt = ({ posted_at: time }: Pick<Item, 'posted_at'>): HTMLElement =>
  time ? element('time', { dateTime: time }, shownTime(time)) : element('span', {}, text('undated'));
