// The page takes its types from here, so this file imports nothing that needs Node.
import { z } from 'zod';
import { postKeySchema } from '../../../libs/contracts/src/api.js';
import { postSchema } from '../../../libs/contracts/src/post.js';
import { rowSchema } from '../../../libs/contracts/src/summaries.js';

export type { Changes, Item, Page, Piece, Revisions, Trends } from '../../../libs/contracts/src/summaries.js';

export const previewSchema = rowSchema
  .pick({
    text: true,
    headline: true,
    hashtags: true,
    summary: true,
    method: true,
    pieces: true,
    keywords: true,
    model_version: true,
    title: true,
    kind: true,
    tone: true,
    cut: true,
  })
  .extend({
    lattice: z.object({
      text: z.string().describe('The cleaned text that the model read'),
      words: z.array(z.array(z.int()).length(2)).describe('Potential words, as [start, end) in code points'),
      offsets: z.array(z.int()).describe("Each character's offset in the post"),
    }),
  });
export type Preview = z.infer<typeof previewSchema>;

/** The answer of `POST /v1/summarize`, whose items are the lines of `zhaiyao summarize`. */
export const summarizedSchema = z.object({
  items: z.array(
    rowSchema
      .omit({ post_id: true, summarized_at: true, selector: true, search: true, fingerprint: true })
      .omit({
        seq: true,
        replay_id: true,
        reposts: true,
        comments: true,
        likes: true,
        extra: true,
        story_id: true,
      })
      .extend({ id: z.string() }),
  ),
});
export type Summarized = z.infer<typeof summarizedSchema>;

export const accessSchema = z.object({ may_write: z.boolean() });
export type Access = z.infer<typeof accessSchema>;

const lines = z.array(z.string());

/** What `import --dry-run` shows. */
export const filePreviewSchema = z.object({
  format: z.string().nullable(),
  layout: z.string().nullable().describe('The tool that wrote the file, where its columns tell'),
  columns: z.array(z.object({ part: z.string(), column: z.string() })),
  unused: lines,
  posts: z.int(),
  rejected: z.int(),
  first: z.array(postSchema),
  errors: lines.describe('The first rejected records'),
  warnings: lines,
  fault: z.string().nullable().describe('Why the file cannot be imported'),
});
export type FilePreview = z.infer<typeof filePreviewSchema>;

/** A line of an import's answer: a batch that is durable, or why the rest was not sent. */
export const importEventSchema = z.union([
  z.object({
    total: z.int().describe('Posts in the file'),
    keys: z.array(postKeySchema).describe('As they are stored, for POST /v1/posts/progress'),
    counts: z.record(z.enum(['new', 'unchanged', 'revised', 'deleted', 'uncounted', 'renamed']), z.int()),
  }),
  z.object({ error: z.string() }),
]);
export type ImportEvent = z.infer<typeof importEventSchema>;
