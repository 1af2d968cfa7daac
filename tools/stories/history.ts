import { createHash } from 'node:crypto';
import type { Item } from '#contracts';
import type { SummarizedPost } from '#store';
import { DAY_MS, hash } from '#stories';

const ROUND_MS = 14 * DAY_MS;
const COMMON_CHARACTERS = 150;

/** A line of `zhaiyao summarize`. */
export type Line = Item & { id: string };

/**
 * As many posts as are asked for, made of a feed's. Each round through the feed swaps its rarer characters, and so tells
 * other stories in the same wording. A round fills the next fortnight, in no order of time.
 */
export function inventHistory(lines: Line[]): (number: number) => SummarizedPost {
  const counts = new Map<string, number>();
  for (const { text } of lines)
    for (const character of text.match(/\p{sc=Han}/gu) ?? [])
      counts.set(character, (counts.get(character) ?? 0) + 1);
  const rare = [...counts.keys()].sort((a, b) => counts.get(b)! - counts.get(a)!).slice(COMMON_CHARACTERS);
  const ranks = new Map(rare.map((character, rank) => [character, rank]));
  const shuffled = lines.toSorted((a, b) => hash(a.text) - hash(b.text));

  return (number) => {
    const [line, round] = [shuffled[number % lines.length], Math.floor(number / lines.length)];
    const swap = (text: string): string =>
      text.replace(/\p{sc=Han}/gu, (found) =>
        ranks.has(found) ? rare[(ranks.get(found)! + round) % rare.length] : found,
      );
    const time = Date.UTC(2020, 0, 1) + round * ROUND_MS + (Date.parse(line.posted_at ?? '2000') % ROUND_MS);
    const text = swap(line.text);
    return {
      post: {
        source: 'history',
        id: String(number),
        text,
        author: line.author,
        url: null,
        created_at: new Date(time).toISOString(),
      },
      prepared: {
        headline: line.headline,
        hashtags: line.hashtags.map(swap),
        fingerprint: createHash('md5').update(text).digest('hex'),
      },
      summary: {
        ...line,
        summary: swap(line.summary),
        title: swap(line.title),
        modelVersion: 'none',
        selector: 'none',
        search: {},
      },
    };
  };
}
