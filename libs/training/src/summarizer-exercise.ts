import type { Tf } from '#tensor';
import { type LatticePair, type ModelConfig, pairBatch, Vocabulary } from '#lccn';
import type { Exercise } from './learner.js';
import { keywordLoss, summaryLoss } from './losses.js';

export interface SummarizerSetup {
  config: ModelConfig;
  tokens: string[];
}

/** Teaches the encoder which tokens matter, with a signal at each of them, and makes it a selector. */
const KEYWORD_LOSS_WEIGHT = 2;

export function summarizerExercises(
  tf: Tf,
  { config, tokens }: SummarizerSetup,
): (pairs: LatticePair[]) => Exercise {
  const vocabulary = new Vocabulary(tokens);
  return (pairs) => {
    const batch = pairBatch(pairs, vocabulary, config.shape);
    return {
      feed: batch.feed,
      score(ops) {
        const { loss, keywordLogits } = summaryLoss(tf, ops, config.shape, batch);
        const keywords = keywordLoss(
          tf,
          keywordLogits,
          batch.tokens,
          pairs.map(({ summary }) => summary),
        );
        return { loss, objective: tf.add(loss, tf.mul(keywords, KEYWORD_LOSS_WEIGHT)) };
      },
    };
  };
}
