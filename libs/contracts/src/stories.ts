// The page takes its types from here, so this file imports nothing that needs Node.
import { z } from 'zod';
import { rowSchema } from './summaries.js';

const count = z.int().nonnegative();
const time = z.iso.datetime();

/** Enough of a post to show a line and to trace it. */
export const storyPostSchema = rowSchema.pick({
  source: true,
  post_id: true,
  author: true,
  url: true,
  posted_at: true,
  title: true,
  summary: true,
});
export type StoryPost = z.infer<typeof storyPostSchema>;

/** The columns of the `stories` view. */
export const storySchema = z.object({
  story_id: z.int(),
  title: z.string().describe("Its best post's title; that of a denial, once it has one"),
  posts: count,
  authors: count.describe('Distinct authors. Posts that name none count once for each distinct text'),
  first_posted_at: time.describe('An undated post counts from when it was stored'),
  last_posted_at: time,
  reposts: count,
  comments: count,
  likes: count,
  kind: rowSchema.shape.kind.describe('That of most of its posts'),
  tone: rowSchema.shape.tone.describe('That of most of its posts'),
  denied: z.boolean().describe('Whether one of its posts denies a claim'),
});

export const storyItemSchema = storySchema.extend({
  tones: z.object({ positive: count, neutral: count, negative: count }).describe('Its posts in each tone'),
  best_post: storyPostSchema.describe('The post that gives the title'),
});
export type Story = z.infer<typeof storyItemSchema>;

export const rankedStorySchema = storyItemSchema.extend({
  matched: z
    .object({ posts: count, authors: count, new_authors: count })
    .describe('Its posts that match, their authors, and those who joined in the last 6 hours of the period'),
  score: z.number().describe('The authors and new authors that match, with adverts and chatter kept down'),
});
export type RankedStory = z.infer<typeof rankedStorySchema>;

/** The answer of `GET /v1/stories`. */
export const storyPageSchema = z.object({
  items: z.array(rankedStorySchema),
  total: count.describe('Stories with a post that matches'),
  truncated: z.boolean().describe('Whether older posts match too, and were left out'),
});
export type StoryPage = z.infer<typeof storyPageSchema>;

export const STORY_EVENTS = ['first', 'update', 'denial'] as const;

/** The answer of `GET /v1/stories/{id}`. */
export const storyDetailSchema = storyItemSchema.extend({
  timeline: z
    .array(
      storyPostSchema.extend({
        time: time.describe('posted_at or, without one, when the post was stored'),
        event: z.enum(STORY_EVENTS),
        repeats: count.describe('Later posts that add nothing to this one'),
      }),
    )
    .describe('The posts that told something new, oldest first'),
  bucket_seconds: z.int(),
  curve: z
    .array(z.object({ start: time, posts: count, authors: count.describe('Distinct authors so far') }))
    .describe('Buckets that hold a post'),
});
export type StoryDetail = z.infer<typeof storyDetailSchema>;

/** The name of the monitor's cursor. */
export const MONITOR_FOLLOWER = 'monitor';
