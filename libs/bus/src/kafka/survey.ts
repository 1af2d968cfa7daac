import type { Admin } from 'kafkajs';
import { deleteRecords } from './delete-records.js';
import type { PartitionProgress } from './ledger.js';
import type { Retention } from './topic-config.js';

/** The metadata of a commit that the ledger was told of. */
export const WITNESSED = 'in the database';

/** A topic and the group that reads it. */
export interface Reading {
  topic: string;
  group: string;
}

export interface Survey {
  topic: string;
  retention: Retention;
  replicas: number;
  /** `aged` is the first offset that is neither due for trimming nor halfway to Kafka's retention. */
  partitions: (PartitionProgress & { aged: number })[];
  /** Whether Kafka will soon delete messages that are unread, or has, and their reader is still away. */
  overdue: boolean;
}

export async function commitsOf(
  admin: Admin,
  { topic, group }: Reading,
): Promise<Map<number, { offset: number; witnessed: boolean }>> {
  const [{ partitions }] = await admin.fetchOffsets({ groupId: group, topics: [topic] });
  return new Map(
    partitions
      .filter(({ offset }) => Number(offset) >= 0)
      .map(({ partition, offset, metadata }) => [
        partition,
        { offset: Number(offset), witnessed: metadata === WITNESSED },
      ]),
  );
}

export async function boundsOf(admin: Admin, topic: string): Promise<Omit<PartitionProgress, 'committed'>[]> {
  const bounds = await admin.fetchTopicOffsets(topic);
  return bounds.map(({ partition, low, high }) => ({ partition, low: Number(low), high: Number(high) }));
}

async function agedOffsets(admin: Admin, topic: string, { limit }: Retention): Promise<Map<number, number>> {
  if (!limit) return new Map();
  const age = Math.round(limit.milliseconds / (limit.by === 'us' ? 1 : 2));
  const offsets = await admin.fetchTopicOffsetsByTimestamp(topic, Math.max(0, Date.now() - age));
  return new Map(offsets.map(({ partition, offset }) => [partition, Number(offset)]));
}

export const nextToRead = ({ low, committed }: PartitionProgress): number => Math.max(low, committed ?? 0);

async function isOverdue(
  admin: Admin,
  group: string,
  { retention, partitions }: Pick<Survey, 'retention' | 'partitions'>,
): Promise<boolean> {
  if (retention.keepsUnread) return false;
  const isAging = retention.limit?.by === 'kafka' && partitions.some((each) => each.aged > nextToRead(each));
  if (isAging || partitions.some(({ low, committed }) => low > (committed ?? low))) return true;
  // With no commit to go by, messages that are gone are a warning only while nobody reads.
  if (!partitions.some(({ low, committed }) => committed === null && low > 0)) return false;
  return (await admin.describeGroups([group])).groups[0].members.length === 0;
}

export async function surveyTopic(admin: Admin, reading: Reading, retention: Retention): Promise<Survey> {
  const { topic, group } = reading;
  // The commits last, or a message that is read and then deleted meanwhile would pass for lost.
  const bounds = await boundsOf(admin, topic);
  const aged = await agedOffsets(admin, topic, retention);
  const commits = await commitsOf(admin, reading);
  const partitions = bounds.map((each) => ({
    ...each,
    aged: aged.get(each.partition) ?? 0,
    committed: commits.get(each.partition)?.offset ?? null,
  }));
  const { topics } = await admin.fetchTopicMetadata({ topics: [topic] });
  return {
    topic,
    retention,
    replicas: Math.min(...topics[0].partitions.map(({ replicas }) => replicas.length)),
    partitions,
    overdue: await isOverdue(admin, group, { retention, partitions }),
  };
}

/** Deletes the messages of a topic of ours that are both read and past its retention. */
export async function trimTopic(admin: Admin, { topic, retention, partitions }: Survey): Promise<void> {
  if (retention.limit?.by !== 'us') return;
  const cuts = partitions
    .map(({ partition, low, committed, aged }) => ({ partition, low, to: Math.min(committed ?? 0, aged) }))
    .filter(({ low, to }) => to > low)
    .map(({ partition, to }) => ({ partition, offset: String(to) }));
  if (cuts.length > 0) await deleteRecords(admin, topic, cuts);
}
