import { z } from 'zod';
import { feedSettings } from '#apps/ingest/src/feeds/settings.js';
import { kafkaSettings } from '#bus/settings';
import { storeSettings } from '#store/settings';
import { modelSettings } from '../model-settings.js';

export const APPS = ['ingest', 'segmenter', 'selector', 'summarizer', 'console'] as const;
export type AppName = (typeof APPS)[number];

const whole = (least: number, most: number): z.ZodCoercedNumber =>
  z.coerce.number('expected a number').int('expected a whole number').min(least).max(most);

export const serveSettings = {
  port: whole(0, 65_535).default(3000).meta({ value: 'n', description: 'HTTP port; 0 takes a free one' }),
  host: z
    .string()
    .min(1)
    .default('127.0.0.1')
    .meta({ value: 'address', description: 'address to listen on; any but loopback needs --token' }),
  token: z
    .string()
    .regex(/^[!-~]+$/, 'expected ASCII letters, digits and signs, with no spaces')
    .optional()
    .meta({ value: 'token', description: 'API token; prefer the variable, which other users cannot see' }),
  ...storeSettings,
  ...modelSettings,
  workers: whole(1, 256).optional().meta({
    value: 'n',
    description:
      'summarizer processes, in place of one a core (at most 8; one on a GPU): more take more memory',
  }),
  threads: whole(1, 256).optional().meta({
    value: 'n',
    description:
      'threads of each summarizer process, in place of 1: more shorten its encoding, and cost throughput',
  }),
  batchTokens: whole(1, 1e6).optional().meta({
    value: 'n',
    description:
      "padded lattice tokens in a batch, in place of the device's default: more cost latency and memory",
  }),
  maxBacklog: whole(1, 1e9)
    .default(100_000)
    .meta({ value: 'n', description: 'posts that the embedded log holds before ingest answers 503' }),
  ...feedSettings,
  ...kafkaSettings,
  logLevel: z
    .enum(['debug', 'info', 'warn', 'error'])
    .default('info')
    .meta({ value: 'level', description: 'debug (each post at each stage), info, warn or error' }),
};

export type ServeSettings = z.output<z.ZodObject<typeof serveSettings>>;
