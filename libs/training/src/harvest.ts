import { createHash } from 'node:crypto';
import { createWriteStream, existsSync, type WriteStream } from 'node:fs';
import { mkdir } from 'node:fs/promises';
import { once } from 'node:events';
import { join } from 'node:path';
import { finished } from 'node:stream/promises';
import { cleanPost } from '#posts';
import { methodFor, WINDOW } from '#summarize';
import { toLatticePair } from './corpus.js';

export interface HarvestReport {
  posts: number;
  withoutHeadline: number;
  /** The body is too short, or the headline is too long or has too little to do with it. */
  unfit: number;
  duplicates: number;
  train: number;
  valid: number;
}

const SHINGLE = 8;
/** A body that shares this much of its text with an earlier one tells the same story. */
const SAME_STORY = 1 / 3;
const lettersOf = (text: string): string => text.replace(/[^\p{L}\p{N}]/gu, '');

/** Keeps one pair of each story, so that none is in both files. */
class Stories {
  private readonly headlines = new Set<string>();
  private readonly storyOfShingle = new Map<string, number>();

  /** Adds the story if it is new. */
  isNew(headline: string, body: string): boolean {
    const letters = lettersOf(body);
    const shingles = Array.from({ length: letters.length - SHINGLE + 1 }, (_, start) =>
      letters.slice(start, start + SHINGLE),
    );
    const shared = new Map<number, number>();
    for (const shingle of shingles) {
      const story = this.storyOfShingle.get(shingle);
      if (story !== undefined) shared.set(story, (shared.get(story) ?? 0) + SHINGLE);
    }
    if (
      this.headlines.has(lettersOf(headline)) ||
      Math.max(...shared.values()) >= SAME_STORY * letters.length
    )
      return false;

    const story = this.headlines.add(lettersOf(headline)).size;
    // Those that tile the body are enough to find it again, wherever a copy starts.
    for (let start = 0; start < shingles.length; start += SHINGLE)
      this.storyOfShingle.set(shingles[start], story);
    return true;
  }
}

/** Writes the 【headline】body posts as train.jsonl and valid.jsonl. A headline's hash picks its file, so reruns agree. */
export async function harvest(
  texts: AsyncIterable<string>,
  out: string,
  validShare: number,
): Promise<HarvestReport> {
  const pathOf = (part: string): string => join(out, `${part}.jsonl`);
  const taken = ['train', 'valid'].map(pathOf).find(existsSync);
  if (taken) throw new Error(`${taken} exists already: harvest into another folder`);

  const report = { posts: 0, withoutHeadline: 0, unfit: 0, duplicates: 0, train: 0, valid: 0 };
  const stories = new Stories();
  const files: Partial<Record<'train' | 'valid', WriteStream>> = {};
  await mkdir(out, { recursive: true });
  for await (const post of texts) {
    report.posts++;
    const cleaned = cleanPost(post);
    const { headline, text } = cleaned;
    if (!headline) report.withoutHeadline++;
    else if (
      methodFor(cleaned) !== 'lccn' ||
      !toLatticePair({ text: post, summary: headline }, '', { segmenters: [], window: WINDOW })
    )
      report.unfit++;
    else if (!stories.isNew(headline, text.slice(0, WINDOW))) report.duplicates++;
    else {
      const part =
        createHash('sha256').update(headline).digest().readUInt32BE() / 2 ** 32 < validShare
          ? 'valid'
          : 'train';
      const file = (files[part] ??= createWriteStream(pathOf(part)));
      report[part]++;
      if (!file.write(`${JSON.stringify({ text, summary: headline })}\n`)) await once(file, 'drain');
    }
  }
  await Promise.all(Object.values(files).map((file) => finished(file.end())));
  if (report.train + report.valid === 0)
    throw new Error(`none of the ${report.posts} posts is a 【headline】 with a body to learn from`);
  return report;
}
