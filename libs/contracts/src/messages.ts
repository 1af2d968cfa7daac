import { z } from 'zod';
import { modelReferenceSchema, type PostKey, storableText } from './api.js';
import { type Post, postSchema } from './post.js';

export const POST_SCHEMA = 'zhaiyao.post/1';
export const LATTICE_SCHEMA = 'zhaiyao.lattice/1';
export const KEYWORDS_SCHEMA = 'zhaiyao.keywords/1';

const replayTagSchema = z.object({
  id: z.int32().positive(),
  model: modelReferenceSchema.nullable(),
  trial: z.boolean().optional(),
  /** The post was read from the database, so it is no new sending. */
  stored: z.boolean().optional(),
  /** The post was a dead letter, so its replay will not send it again. */
  retried: z.boolean().optional(),
});
export type ReplayTag = z.infer<typeof replayTagSchema>;

export const postHeaderSchema = z.object({
  schema: z.literal(POST_SCHEMA),
  /** In Unix milliseconds. It orders the sendings of one post. */
  accepted_at: z.number().positive().optional(),
  replay: replayTagSchema.optional(),
});

const isOffset = (value: unknown): boolean => Number.isInteger(value) && (value as number) >= 0;
const isSpan = (value: unknown): boolean =>
  Array.isArray(value) && value.length === 2 && value.every(isOffset);

/** A lattice has hundreds of numbers, which a schema for each would take several times as long to check. */
function listOf<Item>(isItem: (value: unknown) => boolean, expected: string): z.ZodType<Item[]> {
  return z.custom<Item[]>(
    (list) => Array.isArray(list) && list.every(isItem),
    `expected a list of ${expected}`,
  );
}

const isTagged = (value: unknown): boolean =>
  Array.isArray(value) && isOffset(value[0]) && typeof value[1] === 'string';

const words = listOf<[start: number, end: number]>(isSpan, '[start, end] pairs');
const tagged = listOf<[length: number, tag: string]>(isTagged, '[length, tag] pairs');
const excerpt = z.object({ text: z.string(), offsets: listOf<number>(Number.isInteger, 'offsets') });
const passage = excerpt.extend({ headline: excerpt.nullable(), quoted: z.boolean(), words, tagged });
const piece = z.object({ text: z.string(), copied: z.boolean(), start: z.int().nullable() });

// These are the wire's own shapes. The compiler holds the model's types to them where a stage encodes and decodes.
const windowSchema = z.object({
  method: z.enum(['lccn', 'verbatim', 'skipped']),
  headline: z.string().nullable(),
  hashtags: z.array(z.string()),
  fingerprint: z.string(),
  lattice: z.object({ text: z.string(), words }),
  offsets: listOf<number>(isOffset, 'offsets'),
  segmenters: z.array(z.string()),
  title: z.string().nullish(),
  frame: excerpt.optional(),
  cut: z.boolean().optional(),
});

const preparedSchema = windowSchema.extend({
  tagged: tagged.optional(),
  whole: z.object({ passages: z.array(passage), labels: z.array(excerpt), main: z.int() }).optional(),
});

const selectedSchema = windowSchema.extend({
  proposer: z.string().optional(),
  lines: z
    .array(z.object({ text: z.string(), pieces: z.array(piece), score: z.number() }))
    .min(1)
    .optional(),
  kind: z.enum(['news', 'opinion', 'advert', 'chatter']).nullish(),
  tone: z.enum(['positive', 'neutral', 'negative']).nullish(),
  selector: z.enum(['small', 'bert', 'encoder', 'tfidf', 'none']),
  keywords: z.array(z.object({ word: z.string(), score: z.number() })),
});

/** A key that the indexes of Postgres can hold, as that of every accepted post is. */
export const storableKeySchema = z
  .object({ source: storableText.min(1), id: storableText.min(1) })
  .refine(({ source, id }) => Buffer.byteLength(source + id) <= 2400, 'the key is too long');

const envelope = {
  post: postSchema.refine((post) => storableKeySchema.safeParse(post).success, 'its key cannot be stored'),
  /** When the post reached its first topic, in Unix milliseconds. */
  accepted_at: z.number(),
  replay: replayTagSchema.optional(),
};

export const latticeMessageSchema = z.object({
  schema: z.literal(LATTICE_SCHEMA),
  ...envelope,
  prepared: preparedSchema,
  /** The model versions that have summarized this text. */
  summarized_by: z.array(z.string()).optional(),
});
export const keywordsMessageSchema = z.object({
  schema: z.literal(KEYWORDS_SCHEMA),
  ...envelope,
  selected: selectedSchema,
});
export type LatticeMessage = z.infer<typeof latticeMessageSchema>;
export type KeywordsMessage = z.infer<typeof keywordsMessageSchema>;

/** What every stage knows of a post. */
export interface PostInTransit {
  post: Post;
  replay?: ReplayTag;
}

export function keyOf({ source, id }: PostKey): string {
  return `${encodeURIComponent(source)}/${encodeURIComponent(id)}`;
}

export function encodePost({ post, replay, acceptedAt }: PostInTransit & { acceptedAt?: number }): {
  key: string;
  value: string;
} {
  return {
    key: keyOf(post),
    value: JSON.stringify({ schema: POST_SCHEMA, ...post, accepted_at: acceptedAt, replay }),
  };
}

export function encodeMessage(message: LatticeMessage | KeywordsMessage): { key: string; value: string } {
  return { key: keyOf(message.post), value: JSON.stringify(message) };
}

const utf8 = new TextDecoder('utf-8', { fatal: true });

export function jsonOf(value: Buffer | null, parse: (text: string) => unknown): unknown {
  if (!value?.length) throw new Error('the message is empty');
  try {
    return parse(utf8.decode(value));
  } catch (cause) {
    throw new Error(`the message is not JSON in UTF-8: ${(cause as Error).message}`, { cause });
  }
}

/** Parses a value, or throws an error that lists its faults on one line. */
export function parseWith<Output>(schema: z.ZodType<Output>, value: unknown): Output {
  const parsed = schema.safeParse(value);
  if (parsed.success) return parsed.data;
  const faults = parsed.error.issues.slice(0, 5);
  throw new Error(
    faults.map(({ path, message }) => [path.join('.'), message].filter(Boolean).join(': ')).join('; '),
  );
}

export function decodeLattice(value: Buffer | null): LatticeMessage {
  return parseWith(latticeMessageSchema, jsonOf(value, JSON.parse));
}

export function decodeKeywords(value: Buffer | null): KeywordsMessage {
  return parseWith(keywordsMessageSchema, jsonOf(value, JSON.parse));
}
