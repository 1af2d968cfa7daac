export interface Queued {
  tokens: number;
  /** Only posts for one model share a batch. */
  modelVersion?: string;
}

/** How far behind the oldest post its company is looked for. */
const WINDOW = 512;

export const paddedTokens = (batch: Queued[]): number =>
  batch.length * Math.max(...batch.map(({ tokens }) => tokens));

/**
 * Removes the next batch from a queue: its oldest post, so that none starves, and those nearest to that
 * one in length, while the padded tokens stay within the budget. A post over the budget goes alone.
 */
export function takeBatch<Item extends Queued>(queue: Item[], maxTokens: number, maxPosts: number): Item[] {
  const window = queue.splice(0, WINDOW);
  const [oldest] = window;
  const distance = ({ tokens }: Item): number => Math.abs(tokens - oldest.tokens);
  const candidates = window
    .slice(1)
    .filter(({ modelVersion }) => modelVersion === oldest.modelVersion)
    .sort((a, b) => distance(a) - distance(b));
  const batch = new Set([oldest]);
  let longest = oldest.tokens;
  for (const candidate of candidates) {
    const padded = Math.max(longest, candidate.tokens);
    if (batch.size >= maxPosts || padded * (batch.size + 1) > maxTokens) break;
    batch.add(candidate);
    longest = padded;
  }
  queue.unshift(...window.filter((item) => !batch.has(item)));
  return [...batch];
}
