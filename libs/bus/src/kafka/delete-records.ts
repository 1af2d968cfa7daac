import type { Admin, SeekEntry } from 'kafkajs';

/** Deletes each partition's messages before its offset. */
export async function deleteRecords(admin: Admin, topic: string, partitions: SeekEntry[]): Promise<void> {
  // kafkajs looks for the leaders in its cache, before it has loaded them.
  await admin.fetchTopicOffsets(topic);
  await admin.deleteTopicRecords({ topic, partitions });
}
