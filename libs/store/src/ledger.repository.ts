import type { DataSource } from 'typeorm';

/** The brokers' clocks stamp the messages, and ours the time before which they are stored. */
const CLOCK_SKEW = '5 minutes';

/** Messages of a topic whose results the database has lost. */
export interface Gap {
  topic: string;
  /** Null when they may be anywhere in it. */
  from: Date | null;
}

/** How far Kafka's topics have been read and stored. Every process may note the same thing: it counts once. */
export class LedgerRepository {
  constructor(private readonly dataSource: DataSource) {}

  async hasKnownKafka(): Promise<boolean> {
    const rows = await this.dataSource.query<unknown[]>(
      'select from zhaiyao_private.kafka_partitions limit 1',
    );
    return rows.length > 0;
  }

  /** What went before a topic was first seen is no loss. `high` falls when a topic is made again. */
  async countLosses(
    topic: string,
    partitions: { partition: number; low: number; high: number; committed: number | null }[],
  ): Promise<void> {
    await this.dataSource.query(
      `with seen as (select * from json_to_recordset($2) as (partition integer, low bigint, high bigint, committed bigint))
       insert into zhaiyao_private.kafka_partitions as known (topic, partition, accounted, lost)
       select $1, partition, greatest(low, committed), greatest(0, low - committed) from seen order by partition
       on conflict (topic, partition) do update set (accounted, lost) = (
         select greatest(excluded.accounted, least(coalesce(known.accounted, 0), high)),
           known.lost + greatest(0, low - greatest(known.accounted, committed))
         from seen where partition = known.partition)`,
      [topic, JSON.stringify(partitions)],
    );
  }

  /** By topic. */
  async losses(): Promise<Record<string, number>> {
    const rows = await this.dataSource.query<{ topic: string; lost: number }[]>(
      'select topic, sum(lost)::float8 as lost from zhaiyao_private.kafka_partitions group by topic',
    );
    return Object.fromEntries(rows.map(({ topic, lost }) => [topic, lost]));
  }

  /** Notes that the topic `read` is stored up to `to`. Returns whether a `from`, which was noted before, is missing. */
  async witness(
    { first, read }: { first: string; read: string },
    commits: { partition: number; from: number | null; to: number }[],
  ): Promise<boolean> {
    const gaps = await this.dataSource.query<unknown[]>(
      `with seen as (
         select given.*, "from" > coalesce(stored, 0) as is_missing
         from json_to_recordset($3) as given (partition integer, "from" bigint, "to" bigint)
           left join zhaiyao_private.kafka_partitions known on (topic, known.partition) = ($2, given.partition)),
       noted as (
         insert into zhaiyao_private.kafka_partitions as known (topic, partition, stored)
         select $2, partition, greatest("from", "to") from seen where is_missing or "to" is distinct from "from"
         order by partition
         on conflict (topic, partition) do update set stored = (
           -- With no earlier commit, the topic may be a new one of the same name.
           select greatest(excluded.stored, case when "from" is not null then known.stored end)
           from seen where partition = known.partition))
       insert into zhaiyao_private.kafka_gaps (topic, settled_at)
       select $1, coalesce((select settled_at from zhaiyao_private.kafka_settled where topic = $1), '-infinity')
       where exists (select from seen where is_missing)
       returning topic`,
      [first, read, JSON.stringify(commits)],
    );
    return gaps.length > 0;
  }

  async settle(topic: string, time: Date): Promise<void> {
    await this.dataSource.query(
      `insert into zhaiyao_private.kafka_settled as known
       values ($1, date_trunc('second', $2::timestamptz - interval '${CLOCK_SKEW}'))
       on conflict (topic) do update set settled_at = greatest(known.settled_at, excluded.settled_at)`,
      [topic, time],
    );
  }

  /** The gaps that no replay has covered. Cancelling such a replay is how an operator declines it. */
  gaps(): Promise<Gap[]> {
    return this.dataSource.query<Gap[]>(
      `select topic, nullif(min(settled_at), '-infinity') as "from" from zhaiyao_private.kafka_gaps gap
       where not exists (
         select from zhaiyao_private.replays
         where state in ('done', 'cancelled') and created_at > noticed_at and request ->> 'kafka_topic' = gap.topic
           and not request ?| array['hashtag', 'to'] and request -> 'trial' is distinct from 'true'
           and coalesce((request ->> 'from')::timestamptz, '-infinity') <= gap.settled_at)
       group by topic`,
    );
  }
}
