import type { Admin } from 'kafkajs';
import { pauseAfter } from '../pause.js';
import type { KafkaSettings } from './kafka-settings.js';

const LEADER_ATTEMPTS = 10;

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

/** Leaves existing topics as they are, so a user who may not create topics can use those made for it. */
export async function createTopics(admin: Admin, topics: string[], settings: KafkaSettings): Promise<void> {
  const existing = await admin.listTopics();
  const missing = topics.filter((topic) => !existing.includes(topic));
  if (missing.length > 0) {
    const replicationFactor =
      settings.kafkaReplication ?? Math.min(3, (await admin.describeCluster()).brokers.length);
    const config = {
      'retention.ms': Math.round(settings.kafkaRetentionHours * 3_600_000),
      // With a producer's own clock, a post stamped long ago could be deleted before it is read.
      'message.timestamp.type': 'LogAppendTime',
      'min.insync.replicas': replicationFactor >= 3 ? 2 : 1,
    };
    const configEntries = Object.entries(config).map(([name, value]) => ({ name, value: String(value) }));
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
