import type { Breach, Check, Draft } from '../draft.js';
import { hasLetter } from '../text/grammar.js';
import { anyOf } from '../text/lexicon.js';
import { type Span, span } from '../text/span.js';

const OPENERS = '（(《〈「『【[“‘';
const CLOSERS = '）)》〉」』】]”’';
const BRACKET = /[（(《〈「『【[“‘）)》〉」』】\]”’"]/;
const BAD_START = /[\s，,、：:；;。.！!？?…—·|｜丨~～/%]/;
const BAD_END = /[\s，,、：:；;—·@/|｜丨-]/;
const PAUSE = /[\s，,、：:；;。！!？?]/;
/** Two pauses in a row, or a bracket with nothing in it. */
const STUTTER =
  /[\s，,、：:；;。]{2}|[！!？?][，,、：:；;]|[（(《〈「『【[“‘][\s，,、：:；;）)》〉」』】\]”’]|[，,、：:；;][）)》〉」』】\]”’]/;
const ALPHANUMERIC = '[\\p{Script=Latin}\\p{Nd}]';
const NUMERAL = '[\\d零〇一二两三四五六七八九十百千万亿]';
/** The two sides of a joint, with a line break between them. */
const FUSED = new RegExp(
  anyOf(`${ALPHANUMERIC}\\n${ALPHANUMERIC}  ${NUMERAL}\\n(?:${NUMERAL}|[%％元年月日岁倍米吨斤天股人])
    \\d[.,:：．]\\n\\d  \\d\\n[.,:：．-]\\d  [-−－]\\n\\d`),
  'u',
);
const REACH = 40;

const at = (position: number): Span => span(position, position + 1);

export const checkPunctuation: Check = ({ prose: { text }, line, start, end, text: written }) => {
  const rule = 'punctuation';
  if (!hasLetter(written)) return { rule };
  if (BAD_START.test(text[start])) return { rule, strike: at(start) };
  if (BAD_END.test(text[end - 1])) return { rule, strike: at(end - 1) };
  if (!STUTTER.test(written)) return undefined;
  for (let index = 1; index < line.length; index++) {
    const [left, { start: right, mark }] = [line[index - 1].end - 1, line[index]];
    if (PAUSE.test(text[left]) && (mark || PAUSE.test(text[right]))) return { rule, strike: at(left) };
    if (mark && PAUSE.test(text[right])) return { rule, strike: at(right) };
  }
  return { rule };
};

/** A lone bracket gets its partner back, or goes if it stands at a stretch's edge. */
function loneBracket({ prose, line }: Draft, position: number): Breach {
  const bracket = prose.text[position];
  const opener = OPENERS[CLOSERS.indexOf(bracket)] as string | undefined;
  const found = opener
    ? prose.before(position, REACH).lastIndexOf(opener)
    : prose.after(position + 1, REACH).indexOf(CLOSERS[OPENERS.indexOf(bracket)] ?? bracket);
  const pair = opener
    ? span(Math.max(0, position - REACH) + found, position)
    : span(position, position + found + 2);
  const isAtEdge = line.some(({ start, end }) => start === position || end === position + 1);
  return { rule: 'bracket', restore: found < 0 ? [] : [pair], strike: isAtEdge ? at(position) : undefined };
}

export const checkBrackets: Check = (draft) => {
  if (!BRACKET.test(draft.text)) return undefined;
  const { text } = draft.prose;
  const open: { closer: string; position: number }[] = [];
  for (const { start, end } of draft.line) {
    for (let position = start; position < end; position++) {
      const character = text[position];
      if (character === open.at(-1)?.closer) open.pop();
      else if (CLOSERS.includes(character)) return loneBracket(draft, position);
      else if (character === '"') open.push({ closer: character, position });
      else if (OPENERS.includes(character))
        open.push({ closer: CLOSERS[OPENERS.indexOf(character)], position });
    }
  }
  return open.length > 0 ? loneBracket(draft, open[open.length - 1].position) : undefined;
};

/** Two stretches must not run together into a number or a Latin word that the post does not have. */
export const checkFusion: Check = ({ prose, line }) => {
  for (let index = 1; index < line.length; index++) {
    const [{ end }, { start, mark }] = [line[index - 1], line[index]];
    if (end !== start && FUSED.test(`${prose.before(end, 2)}${mark}\n${prose.after(start, 2)}`))
      return { rule: 'fusion', restore: [span(end, start)] };
  }
  return undefined;
};
