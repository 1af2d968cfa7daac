import { z } from 'zod';
import { MAX_PROGRESS_KEYS, postKeySchema, storableText } from './api.js';

const time = z.iso.datetime({ offset: true });

/** Every part that is given must match. */
const filterShape = {
  source: storableText.min(1).optional(),
  ids: z.array(storableText.min(1)).min(1).max(MAX_PROGRESS_KEYS).optional(),
  author: storableText.min(1).optional(),
  from: time.optional().describe("Of the post's date or, without one, of when it was accepted"),
  to: time.optional().describe('Not included'),
};
export type DeletionFilter = z.infer<z.ZodObject<typeof filterShape>>;

const dryRun = z.boolean().optional().describe('Only counts');

/** The body of `POST /v1/deletions`. */
export const deletionRequestSchema = z
  .strictObject({
    ...filterShape,
    dry_run: dryRun,
    after: postKeySchema.optional().describe("The last answer's `next`"),
  })
  .refine(
    ({ source, ids, author, from, to }) => source ?? ids ?? author ?? from ?? to,
    'give source, ids, author, from or to',
  )
  .refine(({ from, to }) => !from || !to || Date.parse(from) < Date.parse(to), 'from must be before to');
export type DeletionRequest = z.infer<typeof deletionRequestSchema>;

/** The body of `POST /v1/deletions/undo`. Nothing else is known of a deleted post. */
export const undoRequestSchema = z
  .strictObject({
    source: filterShape.source,
    ids: filterShape.ids,
    all: z.literal(true).optional(),
    dry_run: dryRun,
  })
  .refine(
    ({ source, ids, all }) => !(source ?? ids) !== !all,
    'give either source, ids or both, or "all": true',
  );
export type UndoRequest = z.infer<typeof undoRequestSchema>;

export const deletionResultSchema = z.object({
  deleted: z.int(),
  next: postKeySchema
    .optional()
    .describe('There is more to do: send the request again, with this as `after`'),
});
export type DeletionResult = z.infer<typeof deletionResultSchema>;

export const undoResultSchema = z.object({ lifted: z.int() });
export type UndoResult = z.infer<typeof undoResultSchema>;
