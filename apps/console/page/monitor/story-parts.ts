import type { Story } from '../../../../libs/contracts/src/stories.js';
import { type Child, element } from '../dom.js';
import { number, text } from '../language.js';

const TONES = ['positive', 'neutral', 'negative'] as const;

export const deniedBadge = (denied: unknown): Child =>
  Boolean(denied) && element('span.badge.denial', {}, text('denied'));

export const counts = ({ authors, posts }: Pick<Story, 'authors' | 'posts'>): HTMLElement =>
  element('span.counts', {}, `${text('authorCount', authors)} · ${text('postCount', posts)}`);

export const toneWords = (tones: Story['tones']): string =>
  TONES.filter((tone) => tones[tone] > 0)
    .map((tone) => `${text(tone)} ${number(tones[tone])}`)
    .join(' · ');

/** The shares of a story's posts in each tone. */
export function toneBar(tones: Story['tones']): Child {
  const shares = TONES.filter((tone) => tones[tone] > 0).map((tone) => {
    const share = element(`i.${tone}`);
    share.style.flexGrow = String(tones[tone]);
    return share;
  });
  return (
    shares.length > 0 &&
    element('span.tones', { role: 'img', title: toneWords(tones), ariaLabel: toneWords(tones) }, ...shares)
  );
}
