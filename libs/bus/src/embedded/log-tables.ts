import type { IncomingMessage, OutgoingMessage } from '../bus.js';

/** Runs one statement and gives its rows, as TypeORM's `DataSource.query` does. */
export type Query = (sql: string, parameters?: unknown[]) => Promise<unknown>;

export interface TopicBounds {
  /** The oldest message that is kept, or `next` when none is. */
  first: number;
  next: number;
}

/** The SQL of the embedded log. Each method is one round trip. */
export class LogTables {
  constructor(private readonly query: Query) {}

  async openTopic(topic: string): Promise<TopicBounds> {
    const [{ first, next }] = (await this.query(
      `WITH topic AS (
         INSERT INTO zhaiyao_log.topics (name) VALUES ($1)
         ON CONFLICT (name) DO UPDATE SET name = excluded.name RETURNING next_offset)
       SELECT next_offset AS next,
              (SELECT min(message_offset) FROM zhaiyao_log.messages WHERE topic = $1) AS first
       FROM topic`,
      [topic],
    )) as { first: string | null; next: string }[];
    return { first: Number(first ?? next), next: Number(next) };
  }

  async append(topic: string, messages: OutgoingMessage[]): Promise<IncomingMessage[]> {
    const timestamp = new Date();
    const fields = messages.flatMap(({ key, value }) => [Buffer.from(key), Buffer.from(value)]);
    // One binary parameter, cut up by the server: a bytea[] would travel as hex and be parsed again.
    let position = 1;
    const starts = fields.map((field) => (position += field.length) - field.length);
    const keyStarts = starts.filter((_, index) => index % 2 === 0);
    const valueStarts = starts.filter((_, index) => index % 2 === 1);
    const [{ first }] = (await this.query(
      `WITH topic AS (
         UPDATE zhaiyao_log.topics SET next_offset = next_offset + $2 WHERE name = $1
         RETURNING next_offset - $2 AS first),
       appended AS (
         INSERT INTO zhaiyao_log.messages
         SELECT $1, first + n - 1, $3, substr($4::bytea, key_at, value_at - key_at),
                substr($4::bytea, value_at, end_at - value_at)
         FROM topic, unnest($5::int[], $6::int[], $7::int[]) WITH ORDINALITY AS m (key_at, value_at, end_at, n))
       SELECT first FROM topic`,
      [
        topic,
        messages.length,
        timestamp,
        Buffer.concat(fields),
        keyStarts,
        valueStarts,
        [...keyStarts.slice(1), position],
      ],
    )) as { first: string }[];
    return messages.map(({ key }, index) => {
      const offset = String(Number(first) + index);
      return { topic, partition: 0, offset, key, value: fields[2 * index + 1], timestamp };
    });
  }

  /** The messages at offsets [from, to). */
  async read(topic: string, from: number, to: number): Promise<IncomingMessage[]> {
    const rows = (await this.query(
      `SELECT message_offset, published_at, key, value FROM zhaiyao_log.messages
       WHERE topic = $1 AND message_offset >= $2 AND message_offset < $3 ORDER BY message_offset`,
      [topic, from, to],
    )) as { message_offset: string; published_at: Date; key: Uint8Array; value: Uint8Array }[];
    return rows.map((row) => ({
      topic,
      partition: 0,
      offset: String(row.message_offset),
      key: Buffer.from(row.key).toString(),
      value: Buffer.from(row.value),
      timestamp: row.published_at,
    }));
  }

  /** The offset of the oldest message that is kept. A database that has only known Kafka has no log. */
  async oldest(topic: string): Promise<number | undefined> {
    const tables = (await this.query(
      `SELECT FROM pg_tables WHERE schemaname = 'zhaiyao_log' AND tablename = 'messages'`,
    )) as unknown[];
    if (tables.length === 0) return undefined;
    const [{ first }] = (await this.query(
      'SELECT min(message_offset) AS first FROM zhaiyao_log.messages WHERE topic = $1',
      [topic],
    )) as { first: string | null }[];
    return first === null ? undefined : Number(first);
  }

  /** Deletes the messages at offsets [from, to) of each topic. */
  async delete(ranges: { topic: string; from: number; to: number }[]): Promise<void> {
    const conditions = ranges.map(
      (_, index) =>
        `(topic = $${3 * index + 1} AND message_offset >= $${3 * index + 2} AND message_offset < $${3 * index + 3})`,
    );
    await this.query(
      `DELETE FROM zhaiyao_log.messages WHERE ${conditions.join(' OR ')}`,
      ranges.flatMap(({ topic, from, to }) => [topic, from, to]),
    );
  }
}
