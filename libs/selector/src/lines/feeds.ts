import {
  floatInput,
  floats,
  type FloatTensor,
  type HostFeed,
  indexInput,
  indices,
  type IndexTensor,
  Inputs,
} from '#tensor';
import { type Line, MARKS } from '#truth';
import { CUE_WIDTH, cuesOf } from './cues.js';
import type { Window } from './window.js';

/** Whether a character starts a stretch after each mark, starts the line, ends a stretch, or ends the line. */
export const SEAM_WIDTH = MARKS.length + 3;

export const WINDOW_INPUTS = new Inputs('window', {
  features: floatInput(3),
  cues: floatInput(3),
  reversed: indexInput(2),
});
export const POOLING_INPUTS = new Inputs('pooling', { shares: floatInput(3) });
export const LINE_INPUTS = new Inputs('line', {
  character: indexInput(2),
  struckBefore: indexInput(2),
  struckAfter: indexInput(2),
  seams: floatInput(3),
  reversed: indexInput(2),
  shares: floatInput(3),
});
/** What `encode` gave, for a judge that runs apart from it. */
export const STATE_INPUTS = new Inputs('read', { states: floatInput(3) });

/** [time, batch]: the row that stands at each place once every sequence is turned round. */
function reversal(lengths: number[]): IndexTensor {
  const reversed = indices([Math.max(...lengths), lengths.length]);
  reversed.data.forEach((_, cell) => {
    const [time, sequence] = [Math.floor(cell / lengths.length), cell % lengths.length];
    const length = lengths[sequence];
    reversed.data[cell] = time < length ? (length - 1 - time) * lengths.length + sequence : cell;
  });
  return reversed;
}

/** [batch, 1, time] */
function sharesOf(lengths: number[], shareOf: (length: number) => number): FloatTensor {
  const longest = Math.max(...lengths);
  const shares = floats([lengths.length, 1, longest]);
  lengths.forEach((length, row) => shares.data.fill(shareOf(length), row * longest, row * longest + length));
  return shares;
}

/** The inputs of `encode` and `heads`. Each of `features` is [characters, width]. */
export function windowFeed(windows: Window[], features: Float32Array[], width: number): HostFeed {
  const lengths = features.map(({ length }) => length / width + 1);
  const shape = [Math.max(...lengths), windows.length];
  const feed = { features: floats([...shape, width]), cues: floats([...shape, CUE_WIDTH]) };
  windows.forEach((window, post) =>
    cuesOf(window).forEach((columns, character) => {
      const row = (character + 1) * windows.length + post;
      feed.features.data.set(
        features[post].subarray(character * width, (character + 1) * width),
        row * width,
      );
      for (const column of columns) feed.cues.data[row * CUE_WIDTH + column] = 1;
    }),
  );
  return {
    ...WINDOW_INPUTS.feed({ ...feed, reversed: reversal(lengths) }),
    ...POOLING_INPUTS.feed({ shares: sharesOf(lengths, (length) => 1 / length) }),
  };
}

export interface PlacedLine {
  line: Line;
  /** Its post's start mark, among the rows of the states. */
  firstRow: number;
  /** Of its post's window. */
  characters: number;
}

/** The judge sums over a line, so that one bad cut weighs as much in a long line as in a short one. */
const CHARACTER_SHARE = 1 / 12;

/** The inputs of `judge`. Where nothing was struck out, the start mark stands in. */
export function lineFeed(lines: PlacedLine[]): HostFeed {
  const lengths = lines.map(({ line }) => line.reduce((length, { start, end }) => length + end - start, 0));
  const shape = [Math.max(...lengths), lines.length];
  const [character, struckBefore, struckAfter] = [indices(shape), indices(shape), indices(shape)];
  const seams = floats([...shape, SEAM_WIDTH]);
  lines.forEach(({ line, firstRow, characters }, column) => {
    let cell = column;
    line.forEach(({ start, end, mark }, stretch) => {
      seams.data[cell * SEAM_WIDTH + (stretch > 0 ? MARKS.indexOf(mark) : MARKS.length)] = 1;
      for (let at = start; at < end; at++, cell += lines.length) {
        character.data[cell] = firstRow + at + 1;
        struckBefore.data[cell] = firstRow + (at === start ? at : 0);
        struckAfter.data[cell] = firstRow + (at === end - 1 && end < characters ? at + 2 : 0);
      }
      seams.data[(cell - lines.length + 1) * SEAM_WIDTH - (stretch < line.length - 1 ? 2 : 1)] = 1;
    });
  });
  const shares = sharesOf(lengths, () => CHARACTER_SHARE);
  return LINE_INPUTS.feed({
    character,
    struckBefore,
    struckAfter,
    seams,
    reversed: reversal(lengths),
    shares,
  });
}
