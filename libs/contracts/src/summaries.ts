// The page takes its types from here, so this file imports nothing that needs Node.
import { z } from 'zod';

export const pieceSchema = z.object({ text: z.string(), copied: z.boolean(), start: z.int().nullable() });
export type Piece = z.infer<typeof pieceSchema>;

/** The columns of the `summaries` view. */
export const rowSchema = z.object({
  source: z.string(),
  post_id: z.string(),
  author: z.string().nullable(),
  url: z.string().nullable(),
  posted_at: z.iso.datetime().nullable(),
  text: z.string(),
  headline: z.string().nullable(),
  hashtags: z.array(z.string()),
  summary: z.string(),
  method: z.enum(['lccn', 'verbatim', 'skipped']),
  pieces: z.array(pieceSchema),
  keywords: z.array(z.string()),
  score: z.number().nullable(),
  model_version: z.string(),
  summarized_at: z.iso.datetime(),
  selector: z.string(),
  search: z.record(z.string(), z.unknown()),
  fingerprint: z.string(),
  title: z.string().describe("The author's headline when it tells the news, and otherwise the summary"),
  kind: z.enum(['news', 'opinion', 'advert', 'chatter']).nullable(),
  tone: z.enum(['positive', 'neutral', 'negative']).nullable(),
  cut: z.boolean().nullable().describe('Whether the summary was made from only a part of the cleaned post'),
  seq: z.int().describe('Rises when the row is added or changes'),
  replay_id: z.int().nullable().describe('The replay that added this row or went back to it'),
  reposts: z.int().nullable(),
  comments: z.int().nullable(),
  likes: z.int().nullable(),
  extra: z.record(z.string(), z.unknown()).nullable().describe("The sender's own fields"),
  story_id: z.int().nullable().describe('Null until the monitor has seen the post'),
});

export const itemSchema = rowSchema.extend({
  copies: z.int().describe('Matching posts with this cleaned text'),
  copies_truncated: z
    .boolean()
    .describe('Whether there are too many copies to count, so that more may match'),
});
export type Item = z.infer<typeof itemSchema>;

export const pageSchema = z.object({
  items: z.array(itemSchema),
  next_cursor: z.string().nullable(),
  truncated: z
    .boolean()
    .describe('Whether the search stopped before the page was full. next_cursor goes on from there'),
  last_event_id: z.string().describe('Give it to the stream as `after`, to miss nothing since this page'),
});
export type Page = z.infer<typeof pageSchema>;

export const changesSchema = z.object({
  items: z.array(itemSchema).describe('In the order in which they were stored'),
  last_event_id: z.string().describe('The `after` of the next request'),
  more: z.boolean().describe('Whether later rows are stored already'),
});
export type Changes = z.infer<typeof changesSchema>;

export const revisionsSchema = z.object({
  items: z
    .array(z.object({ text: z.string(), summary: z.string().nullable(), accepted_at: z.iso.datetime() }))
    .describe('The latest first'),
});
export type Revisions = z.infer<typeof revisionsSchema>;

export const trendsSchema = z.object({
  posts: z.int().describe('How many posts were counted'),
  undated: z.int().describe('Those of them that have no date, and so are in no bucket'),
  truncated: z.boolean().describe('Whether older posts match too, and were left out'),
  bucket_seconds: z.int(),
  timeline: z
    .array(z.object({ start: z.iso.datetime(), posts: z.int() }))
    .describe('Buckets that hold a post'),
  hashtags: z.array(z.object({ hashtag: z.string(), posts: z.int() })),
});
export type Trends = z.infer<typeof trendsSchema>;
