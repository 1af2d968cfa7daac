import type { Clause, Prose, Word } from './prose.js';

/** How far into a clause its subject is looked for. */
const REACH = 40;
const TIME =
  /^(?:[今昨明前去本当近次][日天年晚晨夜月周期]|[上下中]午|凌晨|目前|日前|此前|当地|时间|[年月日号时点分]|事发|届时|消息)$/;
const ANAPHOR = /^(?:他|她|它|其|该|此|这|本|上述|自己|公司|双方)/;

export const hasLetter = (text: string): boolean => /[\p{L}\p{N}]/u.test(text);

export const isName = ({ tag }: Word): boolean => /^(?:nr|nt|nz|eng)/.test(tag);

export const isNoun = (word: Word): boolean =>
  /^(?:n|j|eng|vn|an)/.test(word.tag) && !TIME.test(word.text) && !/^\d/.test(word.text);

export const isVerb = ({ tag }: Word): boolean => tag === 'v' || tag === 'vd';

/** A verb, or what stands between the subject and its verb. */
export const opensPredicate = (word: Word): boolean => isVerb(word) || /^(?:d|ad|p)$/.test(word.tag);

/** A word that tells one thing from another. */
export const isContent = (word: Word): boolean =>
  isNoun(word) || (/^[vbil]/.test(word.tag) && word.text.length > 1);

export const isAnaphor = ({ text }: Word): boolean => ANAPHOR.test(text);

/** The nouns and pronouns before a clause's predicate. None where the clause goes on with an earlier subject. */
export function subjectOf(prose: Prose, clause: Clause): Word[] {
  const subject: Word[] = [];
  for (const word of prose.wordsIn(clause.start, Math.min(clause.end, clause.start + REACH))) {
    if (isNoun(word) || word.tag === 'r') subject.push(word);
    else if (isVerb(word) || word.tag === 'p' || (subject.length > 0 && opensPredicate(word))) return subject;
  }
  return [];
}
