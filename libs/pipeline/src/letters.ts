import { createHash } from 'node:crypto';
import type { IncomingMessage } from '#bus';
import { encodePost, INPUT_TOPICS, jsonOf, keyOf, type PostInTransit, STAGES } from '#contracts';
import type { NewDeadLetter, RetriedLetter } from '#store';
import { readableKey } from './posts-topic.js';

export type Letter = Omit<NewDeadLetter, 'stage' | 'reason'>;

/** A retry starts again from the post, since an earlier stage may have made what went wrong. */
export function letterOfPost(input: PostInTransit): Letter {
  const { post, replay } = input;
  return {
    identity: replay && `replay ${replay.model?.version ?? ''} ${hashOf(keyOf(post))}`,
    key: post,
    topic: INPUT_TOPICS.segmenter[replay ? 'replay' : 'live'],
    message: Buffer.from(encodePost(input).value),
  };
}

export function letterOfMessage({ topic, partition, offset, value }: IncomingMessage): Letter {
  const message = value ?? Buffer.alloc(0);
  // The hash tells apart messages of a topic that was deleted and made again.
  const identity = `message ${topic} ${partition} ${offset} ${hashOf(message)}`;
  return { identity, key: readableKey(message), topic, message };
}

/** What a retry publishes. A replayed post says that it is retried, so that it can only end as a row or a letter. */
export function messageToRetry({ topic, message }: RetriedLetter): Buffer {
  if (!STAGES.some((stage) => topic === INPUT_TOPICS[stage].replay)) return message;
  try {
    const json = jsonOf(message, JSON.parse) as { replay?: object };
    return json.replay
      ? Buffer.from(JSON.stringify({ ...json, replay: { ...json.replay, retried: true } }))
      : message;
  } catch {
    // It will be a dead letter again.
    return message;
  }
}

const hashOf = (content: string | Buffer): string => createHash('sha256').update(content).digest('base64');
