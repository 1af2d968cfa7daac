import type { MigrationInterface, QueryRunner } from 'typeorm';

/** The tables of the embedded log. */
export class EmbeddedLog1700000000000 implements MigrationInterface {
  readonly name = 'EmbeddedLog1700000000000';

  async up(runner: Pick<QueryRunner, 'query'>): Promise<void> {
    await runner.query('CREATE SCHEMA zhaiyao_log');
    await runner.query(`
      CREATE TABLE zhaiyao_log.topics (
        name text PRIMARY KEY,
        next_offset bigint NOT NULL DEFAULT 0
      )`);
    // Rows live for moments, so compressing them or moving them out of line would only cost time.
    await runner.query(`
      CREATE TABLE zhaiyao_log.messages (
        topic text NOT NULL,
        message_offset bigint NOT NULL,
        published_at timestamptz NOT NULL,
        key bytea NOT NULL,
        value bytea NOT NULL,
        PRIMARY KEY (topic, message_offset)
      ) WITH (toast_tuple_target = 8160)`);
    await runner.query('ALTER TABLE zhaiyao_log.messages ALTER value SET STORAGE EXTERNAL');
  }

  async down(runner: Pick<QueryRunner, 'query'>): Promise<void> {
    await runner.query('DROP SCHEMA zhaiyao_log CASCADE');
  }
}
