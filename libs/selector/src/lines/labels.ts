export const KINDS = ['news', 'opinion', 'advert', 'chatter'] as const;
export const TONES = ['positive', 'neutral', 'negative'] as const;
/** Good, weak, garbled and false: docs/results.md has the rubric. */
export const GRADES = ['G', 'W', 'X', 'F'] as const;

export type Kind = (typeof KINDS)[number];
export type Tone = (typeof TONES)[number];
export type Grade = (typeof GRADES)[number];
