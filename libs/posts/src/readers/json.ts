import { Tokenizer, TokenParser, TokenType } from '@streamparser/json';
import { checkJsonLimits, JsonLimitError, MAX_DOCUMENT_VALUES } from '../json-limits.js';
import { numberOrDigits, parseJson } from '../parse-json.js';
import { isFields } from '../fields.js';
import type { Columns } from '../records/columns.js';
import { DEEPEST_WRAPPER, recordsIn, WRAPPERS } from '../records/wrappers.js';
import { type Entry, FileError } from './entry.js';
import { linesOf } from './text-stream.js';

const verdictOn = (error: unknown): string =>
  error instanceof JsonLimitError ? 'refused' : 'not valid JSON';

export async function* readJsonLines(text: AsyncIterable<string>, columns: Columns): AsyncGenerator<Entry> {
  for await (const { line, place } of linesOf(text)) {
    if (!line.trim()) continue;
    let parsed: unknown;
    try {
      parsed = parseJson(line.trim(), MAX_DOCUMENT_VALUES);
    } catch (error) {
      yield { place, error: `${verdictOn(error)}: ${(error as Error).message}` };
      continue;
    }
    for (const value of recordsIn(parsed, columns)) yield { place, value };
  }
}

class DigitKeepingTokenizer extends Tokenizer {
  protected override parseNumber(literal: string): number {
    return numberOrDigits(literal) as number;
  }
}

/** Reads one or more JSON documents, holding one post at a time. */
export async function* readJson(text: AsyncIterable<string>, columns: Columns): AsyncGenerator<Entry> {
  const ready: Entry[] = [];
  let count = 0;
  let heldValues = 0;
  /** For each open bracket, how many values were held with it. */
  const brackets: number[] = [];
  const tokenizer = new DigitKeepingTokenizer();
  const parser = new TokenParser({ separator: '' });
  tokenizer.onToken = (info) => {
    const { token } = info;
    if (token === TokenType.LEFT_BRACKET || token === TokenType.LEFT_BRACE) brackets.push(++heldValues);
    else if (token === TokenType.RIGHT_BRACKET || token === TokenType.RIGHT_BRACE) brackets.pop();
    else if (token === TokenType.COMMA) heldValues++;
    checkJsonLimits(brackets.length, heldValues, MAX_DOCUMENT_VALUES);
    parser.write(info);
  };
  parser.onValue = ({ value, parent, stack }) => {
    const path = stack.slice(1, DEEPEST_WRAPPER);
    const isListed = Array.isArray(parent) && path.every(({ key }) => WRAPPERS.includes(String(key)));
    if (!isListed && stack.length > 0) return;
    const document = path.at(0)?.value;
    if (isFields(document) && columns.match(document).has('text')) return;
    for (const record of recordsIn(value, columns, isFields(document) ? document.user : undefined)) {
      ready.push({ place: `post ${++count}`, value: record });
    }
    if (isListed) parent.pop();
    heldValues = brackets.at(-1) ?? 0;
  };

  function* feed(step: () => void): Generator<Entry> {
    try {
      step();
    } catch (error) {
      yield* ready;
      throw new FileError(`${verdictOn(error)} after post ${count}: ${(error as Error).message}`);
    }
    yield* ready.splice(0);
  }
  for await (const chunk of text) yield* feed(() => tokenizer.write(chunk));
  yield* feed(() => {
    tokenizer.end();
    if (!parser.isEnded) parser.end();
  });
}
