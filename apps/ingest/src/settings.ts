import { z } from 'zod';
import { feedSettings } from './feeds/settings.js';

const SECONDS: Record<string, number> = { s: 1, h: 3600, d: 86_400, w: 604_800 };

export const ingestSettings = {
  ...feedSettings,
  // There is no "m": whoever meant months would lose their posts in minutes.
  keep: z
    .string()
    .regex(/^[1-9]\d{0,4}[shdw]$/i, 'expected a number and s, h, d or w, such as 90d')
    .transform((text) => parseInt(text) * SECONDS[text.slice(-1).toLowerCase()])
    .optional()
    .meta({
      value: 'time',
      description: 'delete each post this long after it was accepted, such as 90d; otherwise never',
    }),
};

export type IngestSettings = z.output<z.ZodObject<typeof ingestSettings>>;
