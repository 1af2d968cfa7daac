import { z } from 'zod';

const count = z.int().nonnegative().optional();

/** A post that has been accepted. Its key is (source, id). */
export const postSchema = z.object({
  source: z.string().min(1),
  id: z.string().min(1),
  text: z.string().min(1),
  author: z.string().nullable(),
  url: z.string().nullable(),
  created_at: z.iso.datetime().nullable(),
  /** The date was worked out, as from "5分钟前", or moves with edits. So it cannot tell two posts apart. */
  approximate_date: z.literal(true).optional(),
  /** When the sender fetched the post. Of two sendings that give it, the later crawl counts. */
  crawled_at: z.iso.datetime().optional(),
  /** A headline that came beside the text. It is no part of the text, nor of a derived id. */
  headline: z.string().min(1).optional(),
  reposts: count,
  comments: count,
  likes: count,
  /** The sender's own fields. */
  extra: z.record(z.string(), z.unknown()).optional(),
  /** `import` or an upload sent it. Without a date, it counts as old. */
  from_file: z.literal(true).optional(),
});
export type Post = z.infer<typeof postSchema>;
