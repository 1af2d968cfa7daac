import type { Admin } from 'kafkajs';
import { pauseAfter } from '../pause.js';
import type { KafkaSettings } from './kafka-settings.js';
import { entriesOf, type TopicConfig } from './topic-config.js';

const LEADER_ATTEMPTS = 10;
const MOST_COPIES = 3;

/** A new topic answers for its offsets only once each partition has a leader. */
async function waitForLeaders(admin: Admin, topic: string): Promise<void> {
  for (let attempt = 0; ; attempt++) {
    try {
      await admin.fetchTopicOffsets(topic);
      return;
    } catch (error) {
      if (attempt === LEADER_ATTEMPTS) throw error;
      await pauseAfter(attempt);
      await admin.describeCluster();
    }
  }
}

/** A topic keeps its number of copies for good, so it is not made while brokers that should hold one are down. */
async function copiesToMake(
  admin: Admin,
  { kafkaBrokers, kafkaReplication }: KafkaSettings,
): Promise<number> {
  const up = (await admin.describeCluster()).brokers.length;
  const listed = new Set(kafkaBrokers!.split(',').map((broker) => broker.trim())).size;
  const awaited = Math.min(listed, kafkaReplication ?? MOST_COPIES);
  if (up < awaited) {
    throw new Error(
      `new topics wait for ${awaited} of the brokers in KAFKA_BROKERS, and only ${up} can be seen ` +
        `(KAFKA_REPLICATION=${up} makes do with fewer copies)`,
    );
  }
  return kafkaReplication ?? Math.min(MOST_COPIES, up);
}

/** Leaves existing topics as they are, so a user who may not create topics can use those made for it. */
export async function createTopics(
  admin: Admin,
  topics: string[],
  config: TopicConfig,
  settings: KafkaSettings,
): Promise<void> {
  const existing = await admin.listTopics();
  const missing = topics.filter((topic) => !existing.includes(topic));
  if (missing.length > 0) {
    const replicationFactor = await copiesToMake(admin, settings);
    const configEntries = entriesOf({ ...config, 'min.insync.replicas': replicationFactor >= 3 ? '2' : '1' });
    await admin.createTopics({
      waitForLeaders: false,
      timeout: 10_000,
      topics: missing.map((topic) => ({
        topic,
        numPartitions: settings.kafkaPartitions,
        replicationFactor,
        configEntries,
      })),
    });
  }
  for (const topic of topics) await waitForLeaders(admin, topic);
}
