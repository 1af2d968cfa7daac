import { openSegmenters, tagWords } from '#lattice';
import { cleanPost } from '#posts';
import { Guards } from './guards.js';
import { type Line, type Mark, textOf, type WholePost } from './line.js';

const segmenters = await openSegmenters();

export interface Guarded {
  post: WholePost;
  passage: number;
  characters: string[];
  /** Where its words start, and where the last one ends. */
  edges: number[];
  guards: Guards;
  /** The line with its frame, as it would be printed. */
  print(line: Line): string;
}

/** The guards of a post's longest passage. */
export function guard(raw: string): Guarded {
  const { passages, labels } = cleanPost(raw);
  const post = {
    labels,
    passages: passages.map((one) => ({ ...one, tagged: tagWords(one.text, segmenters) })),
  };
  const lengths = passages.map(({ text }) => text.length);
  const passage = lengths.indexOf(Math.max(...lengths));
  const { text, offsets, tagged } = post.passages[passage];
  const [characters, edges, guards] = [[...text], [0], new Guards(post, passage)];
  for (const [length] of tagged) edges.push(edges.at(-1)! + length);
  const print = (line: Line): string => {
    const [frame, own] = [guards.frameFor(line), textOf(line, characters)];
    if (!frame) return own;
    return frame.offsets[0] < offsets[0] ? `${frame.text}：${own}` : `${own}，${frame.text}`;
  };
  return { post, passage, characters, edges, guards, print };
}

/** A post and a line in one: what stands between ~ and ~ is struck out, and +， or +： after it is the mark. */
export function abridge(marked: string): Guarded & { line: Line } {
  const line: Line = [];
  let text = '';
  marked.split('~').forEach((piece, index) => {
    const mark = (index % 2 === 0 ? (/^\+([，：])/.exec(piece)?.[1] ?? '') : '') as Mark;
    const start = [...text].length;
    text += mark ? piece.slice(2) : piece;
    if (index % 2 === 0 && [...text].length > start) line.push({ start, end: [...text].length, mark });
  });
  return { ...guard(text), line };
}
