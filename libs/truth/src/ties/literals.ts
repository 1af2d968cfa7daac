import { FLAG_HALF, PICTURE, SKIN_TONE } from '../text/folding.js';
import type { Prose } from '../text/prose.js';
import { type Tie, whole } from './tie.js';

const LETTER = '[\\p{Script=Latin}\\p{Nd}]';
const PICTOGRAPH = `[\\p{Extended_Pictographic}${PICTURE}]`;
const EMOJI = `${FLAG_HALF}{2}|[\\d#*]\\ufe0f?\\u20e3|${PICTOGRAPH}(?:[${SKIN_TONE}\\ufe0f]|\\u200d${PICTOGRAPH}){1,12}`;
const LITERALS = new RegExp(`${EMOJI}|${LETTER}{1,200}(?:[-.'&+]${LETTER}{1,40}){0,4}`, 'gu');
/** A product's name, as Nova Max Pro. A longer run is English prose. */
const LATIN_NAMES =
  /(?<![A-Za-z\d] ?)[A-Za-z][A-Za-z\d]{0,11}(?: [A-Za-z\d]{1,8}){1,3}(?! ?[A-Za-z\d])(?![年月日.%])/g;
const TITLES = /《[^《》]{1,16}》/g;

export const literalTies = (prose: Prose): Tie[] =>
  [
    ...prose.find(LITERALS),
    ...prose.find(LATIN_NAMES),
    ...prose.find(TITLES).map(({ start, end }) => ({ start: start + 1, end: end - 1 })),
  ]
    .filter(({ start, end }) => end - start > 1)
    .map((literal) => whole('literal', literal));
