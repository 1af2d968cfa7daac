import { type Bert, type FeatureReader, Lexicon, type Table, type Window, wordsOf } from '#selector';
import type { Tf } from '#tensor';
import { lengthOf } from '#lattice';
import { principalComponents } from '../pretrained-embeddings.js';

const WIDTHS = { characters: 128, words: 96 };
/** A rarer word's mean would be its state in the very posts that the selector then learns from. */
const FEWEST_POSTS = 3;

function reduced(tf: Tf, entries: string[], rows: Float32Array[], most: number): Table {
  const width = Math.min(most, rows.length - 1, rows[0].length - 1);
  const all = new Float32Array(rows.length * rows[0].length);
  rows.forEach((row, place) => all.set(row, place * row.length));
  const data = tf.tidy(() => principalComponents(tf, tf.tensor(all, [rows.length, rows[0].length]), width));
  return { entries, vectors: { data, shape: [rows.length, width] } };
}

function characterTable(tf: Tf, bert: Bert, seen: Set<string>): Table {
  const { data, shape } = bert.weights.get('embeddings.word_embeddings.weight')!;
  const ideographs = Array.from({ length: 0xa000 - 0x4e00 }, (_, code) =>
    String.fromCodePoint(0x4e00 + code),
  );
  const entries = [...new Set([...seen, ...ideographs])].filter(
    (entry) => bert.pieces.idOf(entry) !== undefined,
  );
  const rows = entries.map((entry) =>
    data.subarray(bert.pieces.idOf(entry)! * shape[1]).subarray(0, shape[1]),
  );
  return reduced(tf, entries, rows, WIDTHS.characters);
}

async function wordTable(tf: Tf, width: number, read: FeatureReader, windows: Window[]): Promise<Table> {
  const posts = new Map<string, number>();
  for (const window of windows)
    for (const word of new Set(wordsOf(window))) posts.set(word, (posts.get(word) ?? 0) + 1);
  const entries = [...posts].flatMap(([word, count]) => (count >= FEWEST_POSTS ? [word] : []));
  if (entries.length < 2) throw new Error('these posts share too few words to make a lexicon: give --from');

  const sums = new Map(entries.map((word) => [word, { sum: new Float32Array(width), count: 0 }]));
  for (const window of windows) {
    const [features] = await read([window.lattice.text]);
    let cell = 0;
    for (const word of wordsOf(window)) {
      const [mean, end] = [sums.get(word), cell + lengthOf(word) * width];
      for (; mean && cell < end; cell += width, mean.count++)
        for (let column = 0; column < width; column++) mean.sum[column] += features[cell + column];
      cell = end;
    }
  }
  const means = [...sums.values()].map(({ sum, count }) => sum.map((value) => value / count));
  return reduced(tf, entries, means, WIDTHS.words);
}

/** The principal components of a BERT's embeddings, and of its mean states over these windows. */
export async function buildLexicon(
  tf: Tf,
  bert: Bert,
  read: FeatureReader,
  windows: Window[],
): Promise<Lexicon> {
  const seen = new Set(windows.flatMap(({ lattice }) => [...lattice.text.toLowerCase()]));
  return new Lexicon(
    characterTable(tf, bert, seen),
    await wordTable(tf, bert.config.hidden_size, read, windows),
  );
}
