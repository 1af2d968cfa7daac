export const STAGES = ['segmenter', 'selector', 'summarizer'] as const;
export type Stage = (typeof STAGES)[number];

/** Replayed posts travel on topics of their own, so that a live post never queues behind one. */
export const LANES = ['live', 'replay'] as const;
export type Lane = (typeof LANES)[number];

/** The topic that each stage reads. */
export const INPUT_TOPICS = {
  segmenter: { live: 'posts', replay: 'replay-posts' },
  selector: { live: 'lattices', replay: 'replay-lattices' },
  summarizer: { live: 'keywords', replay: 'replay-keywords' },
} as const satisfies Record<Stage, Record<Lane, string>>;

export const TOPICS: string[] = STAGES.flatMap((stage) => Object.values(INPUT_TOPICS[stage]));

/** Each topic has a consumer group of its own, so that one lane's rebalance does not stop the other. */
export function groupOf(stage: Stage, lane: Lane): string {
  return lane === 'live' ? stage : `replay-${stage}`;
}
