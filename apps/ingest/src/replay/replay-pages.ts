import type { Bus, IncomingMessage } from '#bus';
import { decodePost } from '#pipeline';
import { cleanPost, type Post, type Sending } from '#posts';
import type { LeasedReplay, ReplayPosition, ReplayRepository } from '#store';

const STORED_PAGE_POSTS = 100;

export interface ReplayPage {
  /** A post of a topic keeps its place among the sendings of its key. */
  posts: { post: Post; acceptedAt?: number }[];
  /** Entries of the history that this page covers, whether they are replayed or not. */
  covered: number;
  unreadable: number;
  /** Entries that come after this page. */
  remaining: number;
  position: ReplayPosition;
}

export async function* storedPages(
  replays: ReplayRepository,
  replay: LeasedReplay,
): AsyncGenerator<ReplayPage> {
  let remaining = (replay.total ?? (await replays.countStored(replay))) - replay.sent;
  for (let after = replay.position; ;) {
    const { posts, position } = await replays.nextStored({ ...replay, position: after }, STORED_PAGE_POSTS);
    if (!position) return;
    after = position;
    remaining = Math.max(0, remaining - posts.length);
    yield {
      posts: posts.map((post) => ({ post })),
      covered: posts.length,
      unreadable: 0,
      remaining,
      position,
    };
  }
}

function postsOf(message: IncomingMessage): Sending[] {
  try {
    return [decodePost(message)];
  } catch {
    return [];
  }
}

export async function* topicPages(bus: Bus, replay: LeasedReplay): AsyncGenerator<ReplayPage> {
  if (!bus.history) throw new Error('this server has no Kafka');
  const { kafka_topic: topic, hashtag, from, to } = replay.request;
  const range = {
    from: from ? new Date(from) : undefined,
    to: to ? new Date(to) : undefined,
    resumeAt: replay.position ?? undefined,
  };
  for await (const { messages, position, remaining } of bus.history(topic!, range)) {
    const posts = messages.flatMap(postsOf);
    yield {
      posts: hashtag ? posts.filter(({ post }) => cleanPost(post.text).hashtags.includes(hashtag)) : posts,
      covered: messages.length,
      unreadable: messages.length - posts.length,
      remaining,
      position,
    };
  }
}
