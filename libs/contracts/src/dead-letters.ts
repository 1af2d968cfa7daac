import { z } from 'zod';

/** The answer of `POST /v1/dead-letters/retry`. */
export const retryResultSchema = z.object({
  retried: z.int(),
  failed: z
    .array(z.object({ id: z.string(), reason: z.string() }))
    .describe('Letters that the bus refused, such as one that is too large for it. They stay in the list'),
});
export type RetryResult = z.infer<typeof retryResultSchema>;
