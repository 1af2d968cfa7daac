import { randomUUID } from 'node:crypto';
import { PassThrough } from 'node:stream';
import kafkajs, { type Admin, type Kafka } from 'kafkajs';
import type { HistoryPage, HistoryRange, IncomingMessage, Position } from '../bus.js';
import { explain, FETCH, RETRY, toIncoming } from './client.js';

const BOUNDS_CHECK_MS = 3000;

/** Offsets [next, end) of one partition. */
interface Stretch {
  partition: number;
  next: number;
  end: number;
}

/** The first offset that a partition still has. */
export interface Bounds {
  partition: number;
  low: string;
}

interface Source {
  kafka: Kafka;
  groupPrefix: string;
  topic: string;
  bounds: () => Promise<Bounds[]>;
}

interface Fetched {
  partition: number;
  lastOffset: string;
  messages: IncomingMessage[];
}

/** Only a topic that the broker stamps is in time order. Any other is read to its end, and filtered. */
async function isInTimeOrder(admin: Admin, topic: string): Promise<boolean> {
  const { resources } = await admin.describeConfigs({
    includeSynonyms: false,
    resources: [
      { type: kafkajs.ConfigResourceTypes.TOPIC, name: topic, configNames: ['message.timestamp.type'] },
    ],
  });
  return resources[0].configEntries[0].configValue === 'LogAppendTime';
}

export async function findStretches(admin: Admin, topic: string, range: HistoryRange): Promise<Stretch[]> {
  const offsetsAt = async (time?: Date): Promise<Position> => {
    const found = time ? await admin.fetchTopicOffsetsByTimestamp(topic, Math.max(0, time.getTime())) : [];
    return Object.fromEntries(found.map(({ partition, offset }) => [partition, offset]));
  };
  const starts = { ...(await offsetsAt(range.from)), ...range.resumeAt };
  const ends = await offsetsAt(range.to && (await isInTimeOrder(admin, topic)) ? range.to : undefined);
  return (await admin.fetchTopicOffsets(topic)).map(({ partition, low, high }) => ({
    partition,
    next: Math.max(Number(low), Number(starts[partition] ?? low)),
    end: Number(ends[partition] ?? high),
  }));
}

/** Fetches through a throwaway group that commits nothing, and pauses while the reader is behind. */
async function* fetchFrom(
  { kafka, groupPrefix, topic, bounds }: Source,
  stretches: Stretch[],
): AsyncGenerator<Fetched> {
  const consumer = kafka.consumer({
    ...FETCH,
    maxWaitTimeInMs: 200,
    groupId: `${groupPrefix}history-${randomUUID()}`,
    retry: { ...RETRY, restartOnFailure: () => Promise.resolve(false) },
  });
  const pages = new PassThrough({ objectMode: true, highWaterMark: 1 });
  const fetching = new Map(stretches.map((stretch) => [stretch.partition, { ...stretch }]));
  const fetchUnfinished = (): void => {
    const partitions = [...fetching.values()]
      .filter(({ next, end }) => next < end)
      .map(({ partition }) => partition);
    if (partitions.length > 0) consumer.resume([{ topic, partitions }]);
  };
  const everything = [{ topic, partitions: [...fetching.keys()] }];
  let messages: IncomingMessage[] = [];
  pages.on('drain', fetchUnfinished).on('error', () => undefined);
  consumer.on('consumer.crash', ({ payload }) => pages.destroy(explain(payload.error)));
  consumer.on('consumer.group_join', () => {
    for (const { partition, next } of fetching.values())
      consumer.seek({ topic, partition, offset: String(next) });
  });
  // Unlike `eachBatch`, this event also comes for a batch of nothing but transaction markers.
  consumer.on('consumer.end_batch_process', ({ payload: { partition, lastOffset } }) => {
    const stretch = fetching.get(partition);
    const page = { partition, lastOffset, messages };
    messages = [];
    if (!stretch || stretch.next >= stretch.end) return consumer.pause([{ topic, partitions: [partition] }]);
    stretch.next = Number(lastOffset) + 1;
    if (!pages.write(page)) consumer.pause(everything);
  });
  // Retention can delete the rest of a stretch meanwhile, and then no fetch brings its end.
  const endDeleted = ({ partition, low }: Bounds): void => {
    const stretch = fetching.get(partition);
    if (!stretch || stretch.next >= stretch.end || Number(low) < stretch.end) return;
    stretch.next = stretch.end;
    pages.write({ partition, lastOffset: String(stretch.end - 1), messages: [] });
  };
  const checking = setInterval(() => {
    // The consumer reports an outage.
    bounds().then(
      (all) => all.forEach(endDeleted),
      () => undefined,
    );
  }, BOUNDS_CHECK_MS);
  try {
    await consumer.connect();
    await consumer.subscribe({ topic, fromBeginning: true });
    await consumer.run({
      autoCommit: false,
      eachBatch: ({ batch }) => {
        messages = batch.messages.map((message) => toIncoming(topic, batch.partition, message));
        return Promise.resolve();
      },
    });
    yield* pages as AsyncIterable<Fetched>;
  } catch (error) {
    throw explain(error);
  } finally {
    clearInterval(checking);
    await consumer.disconnect();
  }
}

/** The messages of the stretches whose time is in [from, to), with where to resume after each page. */
export async function* readStretches(
  source: Source,
  stretches: Stretch[],
  { from, to }: HistoryRange,
): AsyncGenerator<HistoryPage> {
  const countRemaining = (): number =>
    stretches.reduce((sum, { next, end }) => sum + Math.max(0, end - next), 0);
  if (countRemaining() === 0) return;
  for await (const fetched of fetchFrom(source, stretches)) {
    const stretch = stretches.find(({ partition }) => partition === fetched.partition)!;
    stretch.next = Math.min(Number(fetched.lastOffset) + 1, stretch.end);
    const remaining = countRemaining();
    yield {
      messages: fetched.messages.filter(
        ({ offset, timestamp }) =>
          Number(offset) < stretch.end && (!from || timestamp >= from) && (!to || timestamp < to),
      ),
      position: Object.fromEntries(stretches.map(({ partition, next }) => [partition, String(next)])),
      remaining,
    };
    if (remaining === 0) return;
  }
}
