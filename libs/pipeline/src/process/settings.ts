import type { z } from 'zod';
import { kafkaSettings } from '#bus/settings';
import { processSettings, wholeNumber } from '#platform/settings';
import { storeSettings } from '#store/settings';
import { modelSettings } from '#summarize/settings';

/** Every app takes these, so that one set of flags and variables serves a whole cluster. */
export const serveSettings = {
  ...processSettings,
  ...storeSettings,
  ...modelSettings,
  workers: wholeNumber(1, 256).optional().meta({
    value: 'n',
    description:
      'inference processes of each stage, in place of up to one a core (at most 8; one on a GPU): more take more memory',
  }),
  threads: wholeNumber(1, 256).optional().meta({
    value: 'n',
    description:
      'threads of each summarizer process, in place of 1: more shorten its encoding, and cost throughput',
  }),
  batchTokens: wholeNumber(1, 1e6).optional().meta({
    value: 'n',
    description:
      "padded lattice tokens in a batch, in place of the device's default: more cost latency and memory",
  }),
  maxBacklog: wholeNumber(1, 1e9)
    .default(100_000)
    .meta({ value: 'n', description: 'posts that the embedded log holds before ingest answers 503' }),
  ...kafkaSettings,
};

export type ServeSettings = z.output<z.ZodObject<typeof serveSettings>>;
