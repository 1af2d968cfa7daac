import { createHash } from 'node:crypto';
import { callsFalse, denies } from '#truth';
import type { NewPost } from './story-index.js';
import { openingOf, type PostText, termsOf } from './terms.js';

/** What the monitor reads of a summary's row. */
export interface SummaryRow extends PostText {
  seq: number;
  timeline_at: string;
  author: string | null;
  headline: string | null;
  summary: string;
  method: string;
  kind: string | null;
}

export const isMinor = ({ kind, method }: Pick<SummaryRow, 'kind' | 'method'>): boolean =>
  kind === 'advert' || kind === 'chatter' || method === 'skipped';

/** A party's denial further down, or one in a trending tag, is not the post's point. */
const isDenial = ({ title, summary, text }: SummaryRow): boolean =>
  denies(title) || denies(summary) || (callsFalse(text) && callsFalse(openingOf(text)));

/** An editor's headline that states the news makes the best title. */
function meritOf(row: SummaryRow, denial: boolean): number {
  const { title, summary, kind } = row;
  const faults = [
    isMinor(row),
    kind !== 'news',
    title === summary,
    /[？?]/.test(title),
    title.length < 10 || title.length > 34,
    denial && !denies(title),
  ];
  return 0.75 ** faults.filter(Boolean).length;
}

/** What may change while a post's text stays. */
export function traitsOf(row: SummaryRow): Pick<NewPost, 'time' | 'voice' | 'denial' | 'merit'> {
  const voice = row.author ?? `\n${row.fingerprint}`;
  const denial = isDenial(row);
  return {
    time: Date.parse(row.timeline_at),
    voice: createHash('sha256').update(voice).digest().readIntLE(0, 6),
    denial,
    merit: Math.fround(meritOf(row, denial)),
  };
}

export const newPostOf = (row: SummaryRow): NewPost => ({ id: row.seq, ...traitsOf(row), ...termsOf(row) });
