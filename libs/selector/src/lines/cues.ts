import { type Window, wordsOf } from './window.js';

const TAGS =
  'a ad an b c d eng f i j k l m mq n ng nr nrfg nrt ns nt nz p q r s t tg u uj ul uv uz v vg vn x y z zg'.split(
    ' ',
  );
const SENTENCE_END = /[。！？!?；;]/;
const CLAUSE_END = /[。！？!?；;，,：: ]/;
const OPENER = /[（(《「【[“]/;
const CLOSER = /[）)》」】\]”]/;

/** How many values each cue has. The last of each stands for all higher ones. */
const SIZES = {
  tag: TAGS.length + 1,
  placeInWord: 4,
  sentence: 6,
  clause: 12,
  clausesLeft: 4,
  repeats: 3,
  quoted: 2,
  hinted: 4,
};
const CUES = Object.entries(SIZES) as [keyof typeof SIZES, number][];
export const CUE_WIDTH = CUES.reduce((width, [, size]) => width + size, 0);

/** 0 with no hint; otherwise 1, 2 or 3 as it has nothing of this character, the character alone, or a pair with it. */
function hinted(characters: string[], at: number, hint: string): number {
  if (!hint) return 0;
  const character = characters[at];
  if (!hint.includes(character)) return 1;
  return hint.includes(characters[at - 1] + character) || hint.includes(character + characters[at + 1])
    ? 3
    : 2;
}

/** What is known of each character besides what it is, as the columns that are 1 in a row of `CUE_WIDTH`. */
export function cuesOf(window: Window): number[][] {
  const characters = [...window.lattice.text];
  const words = wordsOf(window);
  const counts = new Map<string, number>();
  for (const word of words) counts.set(word, (counts.get(word) ?? 0) + 1);
  const clauses = characters.slice(0, -1).filter((character) => CLAUSE_END.test(character)).length;

  const rows: number[][] = [];
  let [sentence, clause, depth] = [0, 0, 0];
  window.tagged.forEach(([length, tag], word) => {
    for (let place = 0; place < length; place++) {
      const character = characters[rows.length];
      if (OPENER.test(character)) depth++;
      const values = {
        tag: TAGS.indexOf(tag) + 1,
        placeInWord: Number(place > 0) + 2 * Number(place < length - 1),
        sentence,
        clause,
        clausesLeft: clauses - clause,
        repeats: counts.get(words[word])! - 1,
        quoted: depth,
        hinted: hinted(characters, rows.length, window.hint),
      };
      let first = 0;
      rows.push(CUES.map(([cue, size]) => (first += size) - size + Math.min(values[cue], size - 1)));
      if (CLOSER.test(character)) depth = Math.max(0, depth - 1);
      if (SENTENCE_END.test(character)) sentence++;
      if (CLAUSE_END.test(character)) clause++;
    }
  });
  return rows;
}
