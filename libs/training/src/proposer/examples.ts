import { canonical, type Grade, type Kind, MAX_LINE_LENGTH, type Tone, type Window } from '#selector';
import { buildLattice, lengthOf, type Segmenter, tagWords } from '#lattice';
import { cleanPost, readingWindow } from '#posts';
import { WINDOW } from '#summarize';
import { type Line, lineLength } from '#truth';
import type { ExampleMaker } from '../corpus.js';
import type { Pair } from '../pair-files.js';
import { align, lineOf } from './alignment.js';

export interface LabelledWindow extends Window {
  line?: Line;
  kind?: Kind | null;
  tone?: Tone | null;
  graded: { line: Line; grade: Grade }[];
}

/** Labels that give places refer to the text as it stands. Any other text is cleaned, as a served post is. */
export function windowText({ text, parts, lines }: Pair): string {
  if (parts ?? lines) return text;
  const cleaned = cleanPost(text).text;
  return [...cleaned].slice(0, readingWindow(cleaned, WINDOW)).join('');
}

export function labelledWindows(segmenters: Segmenter[]): ExampleMaker<LabelledWindow> {
  function make(pair: Pair): LabelledWindow | undefined {
    const { summary, parts, kind, tone, headline, lines = [] } = pair;
    const text = windowText(pair);
    const characters = [...text];
    if (characters.length === 0 || characters.length > WINDOW) return undefined;
    const usable = (line: Line = []): Line | undefined => {
      if (line.some(({ start, end }, at) => end > characters.length || start < (line[at - 1]?.end ?? 0)))
        return undefined;
      const chosen = canonical(line, characters);
      return chosen.length > 0 && lineLength(chosen) <= MAX_LINE_LENGTH ? chosen : undefined;
    };
    const line = usable(
      parts ? lineOf(parts) : lengthOf(summary) <= MAX_LINE_LENGTH ? align(summary, text) : [],
    );
    const graded = lines.flatMap(({ parts, grade }) => {
      const line = usable(lineOf(parts));
      return line ? [{ line, grade }] : [];
    });
    if (!line && !kind && !tone && graded.length === 0) return undefined;
    const window = { lattice: buildLattice(text, segmenters), tagged: tagWords(text, segmenters) };
    return { ...window, hint: headline ?? '', line, kind, tone, graded };
  }
  return {
    make,
    needs: `a summary must be its text with words struck out and only ， or ： added, in ${MAX_LINE_LENGTH} characters`,
  };
}
