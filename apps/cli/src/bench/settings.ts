import { z } from 'zod';
import { switchSetting } from '#platform/settings';
import { modelSettings } from '#summarize/settings';
import { clientSettings } from '../client-settings.js';

const count = z.coerce.number().int().positive();
export const benchSettings = {
  ...modelSettings,
  peer: z
    .string()
    .optional()
    .meta({ value: 'python', description: 'also time CTranslate2, with this Python that has it' }),
  rounds: count
    .default(3)
    .meta({ value: 'n', description: 'interleaved rounds, of which the median counts' }),
  server: z.url().optional().meta({
    value: 'url',
    description:
      'time the pipeline on this server, which keeps the posts, instead of a temporary embedded one',
  }),
  token: clientSettings.token,
  plot: z
    .string()
    .optional()
    .meta({ value: 'file', description: 'also measure latency against load, and draw it in this SVG file' }),
  soak: count.min(100).optional().meta({
    value: 'posts',
    description: 'also send this many posts, and compare time and memory with those at a tenth of them',
  }),
  json: switchSetting('print JSON'),
};
export type BenchSettings = z.output<z.ZodObject<typeof benchSettings>>;
