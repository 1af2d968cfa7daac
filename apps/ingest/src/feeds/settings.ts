import { z } from 'zod';

const feed = z
  .string()
  .transform((text) => /^(?:(?<name>[^=:/]{1,100})=)?(?<url>.*)$/s.exec(text.trim())?.groups)
  .pipe(
    z.object({
      name: z.string().optional(),
      url: z.url({ protocol: /^https?$/, error: 'expected an http or https address, or NAME=ADDRESS' }),
    }),
  );

export const feedSettings = {
  feed: z.array(feed).default([]).meta({
    value: '[name=]url',
    repeatable: true,
    description: "an RSS, Atom or JSON Feed address to poll; the name becomes its posts' source",
  }),
  feedInterval: z.coerce
    .number()
    .min(0.1)
    .max(86_400)
    .default(300)
    .meta({ value: 'seconds', description: 'time between two polls of a feed' }),
  feedTimeout: z.coerce
    .number()
    .min(0.1)
    .max(600)
    .default(30)
    .meta({ value: 'seconds', description: 'how long one poll may take' }),
};

export type FeedSettings = z.output<z.ZodObject<typeof feedSettings>>;
