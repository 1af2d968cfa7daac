import { createReadStream } from 'node:fs';
import { createInterface } from 'node:readline';
import { pipeline, Readable } from 'node:stream';
import { createGunzip } from 'node:zlib';
import { z } from 'zod';
import { GRADES, KINDS, TONES } from '#selector';
import { MARKS } from '#truth';

const offset = z.int().nonnegative();
/** `[start, end]` stretches of the text, in code points, and the marks between them. */
const partsSchema = z.array(z.union([z.tuple([offset, offset]), z.enum(MARKS)]));
export type Parts = z.infer<typeof partsSchema>;

/** What a selector can learn from besides the summary. */
const labelsSchema = z.object({
  parts: partsSchema.optional(),
  kind: z.enum(KINDS).nullish(),
  tone: z.enum(TONES).nullish(),
  headline: z.string().nullish(),
  lines: z.array(z.object({ parts: partsSchema, grade: z.enum(GRADES) })).optional(),
});

export interface Pair extends z.infer<typeof labelsSchema> {
  text: string;
  /** Empty where there are only labels. */
  summary: string;
}

type Line = [number: number, text: string];
/** The paper keeps the pairs of PART II and III that LCSTS's annotators scored 3 or more. */
const LOWEST_HUMAN_SCORE = 3;

async function* linesOf(path: string): AsyncGenerator<Line> {
  const file = createReadStream(path);
  const bytes = /\.gz$/i.test(path) ? pipeline(file, createGunzip(), () => {}) : file;
  const text = Readable.toWeb(bytes).pipeThrough(new TextDecoderStream('utf-8', { fatal: true }));
  let number = 0;
  for await (const line of createInterface({ input: Readable.fromWeb(text), crlfDelay: Infinity })) {
    number++;
    if (line.trim()) yield [number, line.trim()];
  }
}

function pairOf(place: string, record: Partial<Record<keyof Pair, unknown>>): Pair {
  const { text, summary = record.lines && '' } = record;
  if (typeof text !== 'string' || typeof summary !== 'string')
    throw new Error(`${place} needs a "text" and a "summary", both strings`);
  const labels = labelsSchema.safeParse(record);
  if (!labels.success) throw new Error(`${place} has a bad label: ${z.prettifyError(labels.error)}`);
  return { text, summary, ...labels.data };
}

function jsonPair([number, line]: Line): Pair {
  let value: unknown;
  try {
    value = JSON.parse(line);
  } catch (cause) {
    throw new Error(`line ${number} is not JSON: ${(cause as Error).message}`, { cause });
  }
  return pairOf(`line ${number}`, value ?? {});
}

/** LCSTS's PART files look like XML and are not: their text is not escaped. */
function lcstsPair(number: number, document: string): Pair | undefined {
  const field = (tag: string): string | undefined => new RegExp(`<${tag}>(.*)</${tag}>`).exec(document)?.[1];
  const pair = pairOf(`the <doc> that ends on line ${number}`, {
    text: field('short_text'),
    summary: field('summary'),
  });
  return Number(field('human_label') ?? LOWEST_HUMAN_SCORE) >= LOWEST_HUMAN_SCORE ? pair : undefined;
}

/** Reads JSON Lines of `{"text", "summary"}` or an LCSTS PART file, plain or gzipped. */
export async function* streamPairs(path: string): AsyncGenerator<Pair> {
  let isEmpty = true;
  let document: string | undefined;
  try {
    for await (const [number, line] of linesOf(path)) {
      let pair: Pair | undefined;
      if (document === undefined && !line.startsWith('<doc')) pair = jsonPair([number, line]);
      else document = (document ?? '') + line;
      if (document?.endsWith('</doc>')) [pair, document] = [lcstsPair(number, document), undefined];
      if (!pair) continue;
      isEmpty = false;
      yield pair;
    }
    if (document !== undefined) throw new Error('its last <doc> is not closed');
    if (isEmpty) throw new Error('it holds no pairs');
  } catch (cause) {
    throw new Error(`${path}: ${(cause as Error).message}`, { cause });
  }
}

export async function readPairs(path: string): Promise<Pair[]> {
  const pairs: Pair[] = [];
  for await (const pair of streamPairs(path)) pairs.push(pair);
  return pairs;
}
