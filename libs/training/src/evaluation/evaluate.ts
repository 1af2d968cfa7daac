import { lengthOf, openSegmenters, type SegmenterSettings, tokenCount } from '#lattice';
import {
  openSelector,
  openSummarizer,
  preparePost,
  segmenterMismatch,
  type SelectedPost,
  type SelectorSettings,
  type Summarizer,
  type SummarizerSettings,
  type Summary,
  type WithText,
} from '#summarize';
import type { Pair } from '../pair-files.js';
import { type Estimate, estimate } from './bootstrap.js';
import { countFaults, type Fault } from './faults.js';
import { lead30, type Rouge, rouge } from './rouge.js';

export type EvaluationSettings = SummarizerSettings & SelectorSettings & SegmenterSettings;
const BATCH = 16;

/** Posts as the selector stage hands them on. */
export async function selectPosts(
  texts: string[],
  settings: EvaluationSettings,
): Promise<WithText<SelectedPost>[]> {
  const [segmenters, selector] = [await openSegmenters(settings), await openSelector(settings)];
  const posts = texts.map((text) => ({ ...preparePost({ text }, segmenters), post: { text } }));
  const selected = await inBatches(posts, (batch) => selector.select(batch));
  return selected.map((post, place) => ({ ...post, post: posts[place].post }));
}

async function inBatches<Post extends Pick<SelectedPost, 'lattice'>, Result>(
  posts: Post[],
  run: (batch: Post[]) => Promise<Result[]>,
): Promise<Result[]> {
  const sizes = posts.map(({ lattice }) => tokenCount(lattice));
  const order = [...posts.keys()].sort((a, b) => sizes[a] - sizes[b]);
  const results = new Array<Result>(posts.length);
  for (let first = 0; first < order.length; first += BATCH) {
    const batch = order.slice(first, first + BATCH);
    (await run(batch.map((post) => posts[post]))).forEach(
      (result, place) => (results[batch[place]] = result),
    );
  }
  return results;
}

export async function summarizePosts(
  posts: WithText<SelectedPost>[],
  settings: SummarizerSettings,
): Promise<Summary[]> {
  const summarizer: Summarizer = await openSummarizer(settings);
  const mismatch = segmenterMismatch(summarizer.model.segmenters, posts[0].segmenters);
  if (mismatch) console.error(`warning: ${mismatch}`);
  return inBatches(posts, (batch) => summarizer.summarize(batch));
}

export const scoresOf = (summaries: string[], pairs: Pair[]): Rouge[] =>
  summaries.map((summary, pair) => rouge(summary, pairs[pair].summary));

export type RougeEstimates = Record<'rouge1' | 'rouge2' | 'rougeL', Estimate>;

/** With a `baseline`, of the differences from it, pair by pair. */
export function estimateRouge(scores: Rouge[], baseline?: Rouge[]): RougeEstimates {
  const of = (measure: number): Estimate =>
    estimate(scores.map((score, pair) => score[measure] - (baseline?.[pair][measure] ?? 0)));
  return { rouge1: of(0), rouge2: of(1), rougeL: of(2) };
}

export interface Evaluation extends Record<'model' | 'lead30' | 'difference', RougeEstimates> {
  modelVersion: string;
  pairs: number;
  meanLength: number;
  faults: Record<Fault, number>;
}

/** Posts take the same path as when they are served, cleaning included. */
export async function evaluate(pairs: Pair[], settings: EvaluationSettings): Promise<Evaluation> {
  const texts = pairs.map(({ text }) => text);
  const results = await summarizePosts(await selectPosts(texts, settings), settings);
  const summaries = results.map(({ summary }) => summary);
  const [scores, leadScores] = [scoresOf(summaries, pairs), scoresOf(texts.map(lead30), pairs)];
  return {
    modelVersion: results[0].modelVersion,
    pairs: pairs.length,
    model: estimateRouge(scores),
    lead30: estimateRouge(leadScores),
    difference: estimateRouge(scores, leadScores),
    meanLength: Number((lengthOf(summaries.join('')) / pairs.length).toFixed(1)),
    faults: countFaults(results.map((result, pair) => ({ ...result, text: texts[pair] }))),
  };
}
