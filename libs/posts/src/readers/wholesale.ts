import type { Receipt } from '#contracts';

/**
 * Whether a dry run shows a file whose ids are other posts', as those of two files numbered 1, 2, 3 are:
 * more than one stored post, and most of those that it meets, would get an unlike text.
 */
export const replacesWholesale = ({
  unlike = 0,
  revised,
  unchanged,
}: Pick<Receipt, 'unlike' | 'revised' | 'unchanged'>): boolean =>
  unlike > 1 && 2 * unlike > revised + unchanged;
