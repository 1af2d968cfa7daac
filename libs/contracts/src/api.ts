import { z } from 'zod';
import { STAGES } from './topics.js';
import { channelSchema } from './watches.js';

export const MAX_REQUEST_BYTES = 16 * 1024 * 1024;
export const MAX_REQUEST_POSTS = 100_000;
export const MAX_PROGRESS_KEYS = 10_000;

const count = z.int().nonnegative();
const time = z.iso.datetime({ offset: true });
/** Text that Postgres can hold. */
export const storableText = z.string().refine((text) => !text.includes('\0') && text.isWellFormed(), {
  error: 'holds NUL or half a surrogate pair',
});
const remark = z.object({
  index: count.describe('Position in the request, from 0'),
  line: count.optional().describe('For NDJSON, the line, from 1'),
  reason: z.string(),
});

/** The answer of `POST /v1/posts`. */
export const receiptSchema = z.object({
  accepted: count,
  rejected: z.array(remark),
  warnings: z.array(remark).describe('Posts that were accepted with a change, such as an unreadable date'),
  new: count.describe('This and the next four add up to `accepted`'),
  unchanged: count.describe(
    'Posts whose text stays as it was. Their date, author, address or reach may change',
  ),
  revised: count,
  deleted: count.describe('Posts that were dropped, since their key has been deleted'),
  uncounted: count.describe(
    'Posts that are safe, but that came while the database could not say what they are',
  ),
  renamed: z
    .array(z.object({ index: count, id: z.string() }))
    .describe("Posts that are kept under a derived id, since their own is another post's"),
  unlike: count.optional().describe('In a dry run, the revisions that share little with the stored text'),
});
export type Receipt = z.infer<typeof receiptSchema>;

export const postKeySchema = z.object({ source: storableText, id: storableText });
export type PostKey = z.infer<typeof postKeySchema>;

/** The body and the answer of `POST /v1/posts/progress`. */
export const progressRequestSchema = z.object({ keys: z.array(postKeySchema).max(MAX_PROGRESS_KEYS) });
export const progressSchema = z.object({
  summarized: count,
  dead: count,
  in_flight: count,
  deleted: count,
  unknown: count,
});
export type Progress = z.infer<typeof progressSchema>;

export const deadLetterSchema = z.object({
  id: z.string(),
  stage: z.enum(STAGES),
  reason: z.string(),
  source: z.string().nullable(),
  post_id: z.string().nullable(),
  payload: z.string(),
  time,
  topic: z
    .string()
    .nullable()
    .describe('Of the message that failed, without KAFKA_PREFIX; null if there was none'),
  partition: count.nullable(),
  offset: z.string().nullable(),
});
export type DeadLetter = z.infer<typeof deadLetterSchema>;

export const postStateSchema = z.object({
  source: z.string(),
  id: z.string(),
  state: z.enum(['in_flight', 'summarized', 'dead']),
  summary: z
    .looseObject({
      summary: z.string(),
      title: z.string(),
      kind: z.string().nullable(),
      tone: z.string().nullable(),
      cut: z.boolean().nullable(),
    })
    .nullable()
    .describe('The row of the `summaries` view, once it is that of the present text'),
  dead_letter: deadLetterSchema.nullable(),
});
export type PostState = z.infer<typeof postStateSchema>;

export const modelReferenceSchema = z.object({
  folder: storableText.min(1),
  version: storableText.min(1).max(300),
});

export const replayRequestSchema = z.strictObject({
  hashtag: storableText.min(1).optional(),
  kafka_topic: z
    .string()
    .regex(/^[\w.-]{1,249}$/, 'not a topic name')
    .optional(),
  from: time.optional(),
  to: time.optional(),
  model: modelReferenceSchema
    .optional()
    .describe('A folder that the summarizers can read, and the version that it must hold'),
  trial: z.boolean().optional().describe('Adds rows to `summary_versions`, and leaves `summaries` as it is'),
});
export type ReplayRequest = z.infer<typeof replayRequestSchema>;

export const replaySchema = z.object({
  id: count,
  state: z.enum(['running', 'paused', 'failed', 'done', 'cancelled']),
  request: replayRequestSchema,
  total: count.nullable().describe('Posts in the range; null until they are counted'),
  done: count,
  unreadable: count.describe('Messages of a Kafka topic that hold no post'),
  added: count.nullable().describe('Posts that got a row by this model. Null where that was not counted'),
  changed: count.nullable().describe('Posts that had such a row already, and went back to it'),
  skipped: count.nullable().describe('Posts for which nothing changed'),
  error: z.string().nullable(),
});
export type Replay = z.infer<typeof replaySchema>;

export const feedHealthSchema = z.object({
  url: z.string().describe('Its host, and a hash of the rest of its address'),
  source: z.string().nullable().describe('That of its posts'),
  healthy: z.boolean(),
  polled_at: time.nullable(),
  succeeded_at: time.nullable(),
  failures: count.describe('Failed polls since the last good one'),
  error: z.string().nullable(),
  posts: count,
});
export type FeedHealth = z.infer<typeof feedHealthSchema>;

const topicSchema = z.object({
  name: z.string(),
  partitions: count,
  replicas: count.describe('The replication factor'),
  retention_hours: z.number().nullable().describe('Null for no limit, or one that cannot be read'),
  keeps_unread: z.boolean().describe('Whether a message outlasts the retention until it is read'),
  lost: count,
});

const lagSchema = z.record(z.enum(STAGES), count).nullable();

/** The answer of `GET /v1/status`. */
export const statusSchema = z.object({
  deployment: z.enum(['embedded', 'cluster']),
  accepted: count.describe('Distinct posts'),
  stored: count.describe('Distinct posts with a summary'),
  dead: count.describe('Dead letters'),
  lost: count.describe('Messages that Kafka deleted before their stage had finished with them'),
  lag: lagSchema.describe('Live messages that wait for each stage; null while the bus cannot be reached'),
  replay_lag: lagSchema,
  monitor_lag: count.describe('Stored changes that the monitor has not seen, for stories and watches'),
  summaries_lag: count.nullable().describe('Changes that wait for the summaries topic; null without Kafka'),
  topics: z.array(topicSchema).describe("The stages' topics on Kafka"),
  replays: z.array(replaySchema).describe('Replays that are neither done nor cancelled'),
  feeds: z.array(feedHealthSchema),
  channels: z.array(channelSchema),
  faults: z.record(z.string(), z.string()).describe('For each part that is held up or needs mending, why'),
  replaced_workers: count.describe('Inference workers that the answering process has lost and replaced'),
});
export type Status = z.infer<typeof statusSchema>;
