import fc from 'fast-check';
import { expect, it } from 'vitest';
import { paddedTokens, takeBatch } from './batch-queue.js';

it('takes the oldest post with those nearest to its length', () => {
  const queue = [100, 20, 300, 104, 95, 25].map((tokens) => ({ tokens }));
  expect(takeBatch(queue, 350, Infinity)).toEqual([{ tokens: 100 }, { tokens: 104 }, { tokens: 95 }]);
  expect(queue).toEqual([{ tokens: 20 }, { tokens: 300 }, { tokens: 25 }]);
});

it('gives every post once, the oldest first, in batches of one model within the limits', () => {
  const post = fc.record({
    tokens: fc.integer({ min: 1, max: 600 }),
    modelVersion: fc.constantFrom('a', 'b'),
  });
  const limits = [fc.integer({ min: 1, max: 4000 }), fc.integer({ min: 1, max: 40 })] as const;
  const property = fc.property(
    fc.array(post, { maxLength: 700, size: 'max' }),
    ...limits,
    (posts, maxTokens, maxPosts) => {
      const queue = [...posts];
      const taken = new Set();
      while (queue.length > 0) {
        const oldest = posts.find((candidate) => !taken.has(candidate));
        const batch = takeBatch(queue, maxTokens, maxPosts);
        expect(batch[0]).toBe(oldest);
        expect(batch.length === 1 || (paddedTokens(batch) <= maxTokens && batch.length <= maxPosts)).toBe(
          true,
        );
        expect(batch.every((item) => item.modelVersion === oldest!.modelVersion && !taken.has(item))).toBe(
          true,
        );
        batch.forEach((item) => taken.add(item));
      }
      expect(taken.size).toBe(posts.length);
    },
  );
  fc.assert(property, { seed: 1, numRuns: 15 });
});
