import { randomUUID } from 'node:crypto';
import kafkajs from 'kafkajs';
import pg from 'pg';
import { waitUntil } from '../processes.js';

interface Text {
  post_id: string;
  text: string;
  summary: string | null;
}

export interface Views {
  rows: (Text & { seq: number })[];
  revisions: Text[];
  deletions: { key_hash: string }[];
  deadLetters: { payload: string; offset: string | null }[];
}

interface TopicMessage {
  key: string;
  value: Views['rows'][0] | null;
}

export interface AlertMessage {
  id: string;
  items: { post_id: string }[];
}

export interface Outcome extends Views {
  /** What the watch's webhook got. */
  alerts: AlertMessage[];
  /** The `summaries` topic, each key's messages in order. There is none without Kafka. */
  topic?: TopicMessage[];
}

/** Reads the public views, as any SQL user could. */
export async function readViews(databaseUrl: string): Promise<Views> {
  const client = new pg.Client(databaseUrl);
  await client.connect();
  const select = async <Row>(query: string): Promise<Row[]> => (await client.query(query)).rows as Row[];
  try {
    return {
      // A post that `summaries` does not show has no place here, and one with two rows has two.
      rows: await select(`select post_id, v.seq::integer, v.text, v.summary
        from summary_versions v join summaries using (source, post_id)`),
      revisions: await select('select post_id, text, summary from revisions'),
      deletions: await select('select key_hash from deletions'),
      deadLetters: await select('select payload, "offset" from dead_letters'),
    };
  } finally {
    await client.end();
  }
}

/** Reads the `summaries` topic to its end, as any consumer could. */
export async function readTopic(brokers: string): Promise<TopicMessage[]> {
  const topic = 'zhaiyao.summaries';
  const kafka = new kafkajs.Kafka({ brokers: [brokers], logLevel: kafkajs.logLevel.NOTHING });
  const [admin, consumer] = [kafka.admin(), kafka.consumer({ groupId: randomUUID(), maxWaitTimeInMs: 100 })];
  const messages: TopicMessage[] = [];
  const read = new Map<number, number>();
  try {
    await Promise.all([admin.connect(), consumer.connect()]);
    const ends = await admin.fetchTopicOffsets(topic);
    await consumer.subscribe({ topic, fromBeginning: true });
    await consumer.run({
      eachMessage: ({ partition, message: { key, value, offset } }) => {
        messages.push({ key: String(key), value: value && (JSON.parse(String(value)) as Views['rows'][0]) });
        read.set(partition, Number(offset) + 1);
        return Promise.resolve();
      },
    });
    await waitUntil('the end of the summaries topic', () =>
      ends.every(({ partition, high }) => (read.get(partition) ?? 0) >= Number(high)),
    );
    return messages;
  } finally {
    await Promise.all([admin.disconnect(), consumer.disconnect()]);
  }
}
