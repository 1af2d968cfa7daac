import { isWord, type Token } from '#lattice';
import {
  AFTER_A_NAME,
  CLEAR_SURNAMES,
  DOUBLE_SURNAMES,
  GIVEN,
  NO_NAME,
  ONLY_IN_NAMES,
  OTHER_SURNAMES,
  TITLE,
} from './name-characters.js';
import { isFunctionWord } from './stop-words.js';

const HAN = /^\p{Script=Han}+$/u;
/** After these a surname is a measure word or the whole name: 一张照片, 小王今天. */
const BEFORE_NO_NAME = /[\d一两三四五六七八九十百千万几每这那多首小老阿姓]/;

interface Sighting {
  start: number;
  end: number;
  /** A segmenter took it for one word. */
  isWhole: boolean;
  /** No word runs across either of its ends. */
  standsFree: boolean;
}

function surnameLength(characters: string[], at: number): number {
  if (DOUBLE_SURNAMES.has(characters[at] + characters[at + 1])) return 2;
  return CLEAR_SURNAMES.has(characters[at]) || OTHER_SURNAMES.has(characters[at]) ? 1 : 0;
}

/** A segmenter glues the end of a name to what follows: 钦零封, 坚在. */
const isGuess = (word: string): boolean =>
  ONLY_IN_NAMES.has(word[0]) || (/^.[在与和说]$/.test(word) && !isFunctionWord(word));

/** Every surname with two characters after it that could be a given name. */
function sightingsOf(characters: string[], words: Token[]): Map<string, Sighting[]> {
  const crossed = new Set<number>();
  for (const { start, end } of words.filter((word) => !isGuess(word.text)))
    for (let at = start + 1; at < end; at++) crossed.add(at);
  const spans = new Set(words.map(({ start, end }) => `${start},${end}`));
  const sightings = new Map<string, Sighting[]>();
  for (let start = 0; start < characters.length; start++) {
    const end = start + surnameLength(characters, start) + 2;
    const name = characters.slice(start, end).join('');
    if (end - start === 2 || name.length !== end - start || !HAN.test(name)) continue;
    const isWhole = spans.has(`${start},${end}`);
    const standsFree =
      !crossed.has(start) && !crossed.has(end) && !BEFORE_NO_NAME.test(characters[start - 1] ?? '');
    if (!sightings.has(name)) sightings.set(name, []);
    sightings.get(name)!.push({ start, end, isWhole, standsFree });
  }
  return sightings;
}

function isName(name: string, sightings: Sighting[], text: string): boolean {
  const given = name.slice(-2);
  if (AFTER_A_NAME.has(given[1]) || TITLE.test(given) || given.includes('某') || isFunctionWord(given))
    return false;
  if (NO_NAME.test(name)) return false;
  const isClear = name.length === 4 || CLEAR_SURNAMES.has(name[0]);
  const likely = [...given].filter((character) => GIVEN.has(character)).length;
  if (sightings.some(({ isWhole }) => isWhole)) return isClear || likely === 2;
  if (!sightings.some(({ standsFree }) => standsFree)) return false;
  // A name of two characters would also be seen without the third.
  const always = text.split(name.slice(0, -1)).length - 1 === sightings.length;
  if (!always) return false;
  if (sightings.length > 1) return isClear || likely === 2;
  return isClear && GIVEN.has(given[1]) && !AFTER_A_NAME.has(given[0]);
}

/** For a word, the person's name that it is a part of, or else its own text. Segmenters cut the names they do not know. */
export function nameCompleter(tokens: Token[]): (word: Token) => string {
  const words = tokens.filter(isWord);
  const known: (string | undefined)[] = [];
  for (const { text, start } of tokens)
    [...text].forEach((character, index) => (known[start + index] = character));
  const characters = Array.from(known, (character) => character ?? ' ');
  const text = characters.join('');
  const nameAt = new Map<number, { name: string; end: number }>();
  for (const [name, sightings] of sightingsOf(characters, words)) {
    if (!isName(name, sightings, text)) continue;
    for (const { start, end } of sightings)
      for (let at = start; at < end; at++) if (!nameAt.has(at)) nameAt.set(at, { name, end });
  }
  return (word) => {
    const found = nameAt.get(word.start);
    return found && word.end <= found.end ? found.name : word.text;
  };
}
