// The page takes its types from here, so this file imports nothing that needs Node.
import { z } from 'zod';

export const MAX_WATCHES = 200;
export const CHANNEL_KINDS = ['webhook', 'wecom', 'feishu', 'dingtalk', 'email'] as const;
export type ChannelKind = (typeof CHANNEL_KINDS)[number];
export const CHANNEL_NAME = /^[\p{L}\p{N}_-]{1,30}$/u;
export const LANGUAGES = ['zh', 'en'] as const;
export type Language = (typeof LANGUAGES)[number];
export const BRIEF_FORMATS = ['md', 'html', 'json'] as const;

const count = z.int().nonnegative();
const time = z.iso.datetime();
const tone = z.enum(['positive', 'neutral', 'negative']);

export const channelSchema = z.object({
  name: z.string(),
  kind: z.enum(CHANNEL_KINDS),
  waiting: count.describe('Alerts and briefs that it has yet to take'),
  failures: count.describe('Failed attempts since the last good one'),
  given_up: count.describe('Messages of the last 7 days that it refused for good'),
  error: z.string().nullable(),
  sent_at: time.nullable().describe('When it last took a message'),
});
export type Channel = z.infer<typeof channelSchema>;

export const watchNameSchema = z.string().regex(/^[\p{L}\p{N}][\p{L}\p{M}\p{N} _.-]{0,39}(?<! )$/u, {
  error: "a watch's name has up to 40 letters, digits, spaces, _ . and -, and starts with a letter or digit",
});

/** The body of `POST /v1/watches`. */
export const watchRequestSchema = z.strictObject({
  name: watchNameSchema,
  query: z.string().describe('In the query language'),
  channels: z
    .array(z.string().regex(CHANNEL_NAME, "expected a channel's name; its address goes to serve"))
    .max(20)
    .default([])
    .describe('Names that the monitor was given by --channel'),
  brief: z
    .string()
    .regex(/^([01]?\d|2[0-3]):[0-5]\d$/, 'expected a time of day such as 08:00')
    .nullable()
    .default(null)
    .describe('When to send the daily brief, in Beijing time'),
  language: z.enum(LANGUAGES).default('zh').describe('Of the words around the posts in its messages'),
  replace: z.boolean().default(false).describe('Change the watch of this name, if there is one'),
});
export type WatchRequest = z.input<typeof watchRequestSchema>;

export const watchSchema = z.object({
  name: z.string(),
  query: z.string(),
  channels: z.array(z.string()),
  brief: z.string().nullable(),
  language: z.enum(LANGUAGES),
  created_at: time,
  next_brief_at: time.nullable(),
  alerts: count.describe('Alerts that are kept'),
  alerted_at: time.nullable().describe('When the latest was raised'),
});
export type Watch = z.infer<typeof watchSchema>;

/** The answer of `GET /v1/watches`. */
export const watchListSchema = z.object({ items: z.array(watchSchema), channels: z.array(channelSchema) });
export type WatchList = z.infer<typeof watchListSchema>;

/** The post that a line comes from. */
export const citationSchema = z.object({
  title: z.string(),
  summary: z.string(),
  url: z.string().nullable().describe('Null unless it is an http or https address'),
  source: z.string(),
  post_id: z.string(),
  author: z.string().nullable(),
  posted_at: time.nullable(),
});
export type Citation = z.infer<typeof citationSchema>;

export const webAddressOf = (url: string | null): string | null =>
  url !== null && /^https?:\/\//i.test(url) && URL.canParse(url) ? url : null;

const excerpt = z.string().nullable().describe('Where the post matches, if its title does not show that');

/** An entry of a webhook's `items`: a story, told by the post that raised the alert. */
export const alertItemSchema = citationSchema.extend({
  story_id: z.int(),
  excerpt,
  reason: z.enum(['new', 'surge', 'denial']),
  posts: count.describe("The story's, when the alert was raised"),
  authors: count,
  tone: tone.nullable(),
  denial: citationSchema.nullable().describe('Another post, which denies the story'),
});
export type AlertItem = z.infer<typeof alertItemSchema>;

export const deliverySchema = z.object({
  channel: z.string(),
  state: z.enum(['waiting', 'sent', 'failed']).describe('A waiting one with an error will be tried again'),
  error: z.string().nullable(),
});
export type Delivery = z.infer<typeof deliverySchema>;

export const alertSchema = alertItemSchema.extend({
  id: z.string(),
  raised_at: time,
  deliveries: z.array(deliverySchema),
});
export type Alert = z.infer<typeof alertSchema>;

/** The answer of `GET /v1/watches/{name}/alerts`, newest first. */
export const alertListSchema = z.object({ items: z.array(alertSchema) });
export type AlertList = z.infer<typeof alertListSchema>;

/** The answer of `POST /v1/watches/{name}/test`: one for each of the watch's channels. */
export const testResultSchema = z.object({ deliveries: z.array(deliverySchema) });
export type TestResult = z.infer<typeof testResultSchema>;

export const briefStorySchema = citationSchema.extend({
  story_id: z.int(),
  excerpt,
  posts: count.describe('Those of the period that match'),
  authors: count,
  reach: count.describe("The story's reposts, comments and likes"),
  tone: tone.nullable().describe("That of most of the story's posts"),
  denied: z.boolean().describe("Whether a post denies a claim of the story. The title is then that post's"),
  more: z.array(citationSchema).describe('Other posts of the story, each with another line'),
});
export type BriefStory = z.infer<typeof briefStorySchema>;

/** The answer of `GET /v1/brief?format=json`. */
export const briefSchema = z.object({
  watch: z.string().nullable(),
  query: z.string().nullable(),
  language: z.enum(LANGUAGES).describe('Of its Markdown and HTML'),
  from: time,
  to: time,
  posts: count.describe('Posts of the period that match'),
  stories: count.describe('Their stories, of which `items` holds the top'),
  truncated: z.boolean().describe('Whether older posts of the period match too, and were left out'),
  items: z.array(briefStorySchema),
});
export type Brief = z.infer<typeof briefSchema>;
