import type { IncomingMessage } from '#bus';
import {
  jsonOf,
  parseWith,
  postHeaderSchema,
  type PostInTransit,
  type PostKey,
  storableKeySchema,
} from '#contracts';
import { acceptPost, DEFAULT_SOURCE, parseJson, type Sending } from '#posts';

/** Reads a message of the posts topic: one of ours, or another producer's plain JSON post. */
export function decodePost({
  value,
  timestamp,
}: IncomingMessage): PostInTransit & Sending & { warnings: string[] } {
  const json = jsonOf(value, parseJson);
  const schema = (json as { schema?: unknown } | null)?.schema;
  const isOurs = typeof schema === 'string' && schema.startsWith('zhaiyao.');
  const header = isOurs ? parseWith(postHeaderSchema, json) : undefined;
  // A time in the future would outrank every later revision, and a message may have none.
  const acceptedAt =
    header?.accepted_at ?? (timestamp.getTime() > 0 ? Math.min(timestamp.getTime(), Date.now()) : Date.now());
  return { ...acceptPost(json), replay: header?.replay, acceptedAt };
}

/** The key of a message that could not be decoded, where it has one that can be read. */
export function readableKey(value: Buffer): PostKey | undefined {
  try {
    const json = jsonOf(value, parseJson) as { post?: unknown };
    const { source, id } = (json.post ?? json) as Record<string, unknown>;
    return storableKeySchema.parse({
      source: source ?? DEFAULT_SOURCE,
      id: typeof id === 'number' ? String(id) : id,
    });
  } catch {
    return undefined;
  }
}
