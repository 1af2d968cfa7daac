import { z } from 'zod';

/** A post that has been accepted. Its key is (source, id). */
export const postSchema = z.object({
  source: z.string().min(1),
  id: z.string().min(1),
  text: z.string().min(1),
  author: z.string().nullable(),
  url: z.string().nullable(),
  created_at: z.iso.datetime().nullable(),
  /** A headline that came beside the text. It is no part of the text, nor of a derived id. */
  headline: z.string().min(1).optional(),
});
export type Post = z.infer<typeof postSchema>;
