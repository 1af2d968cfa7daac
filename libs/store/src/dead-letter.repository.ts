import { And, type DataSource, In, LessThanOrEqual, MoreThan, type Repository } from 'typeorm';
import type { DeadLetter, PostKey, Stage } from '#contracts';
import { cancellable } from './cancellable.js';
import { LIMIT_IDLE_TIME } from './endpoint.js';
import { DeadLetterEntity } from './entities/dead-letter.entity.js';

export interface NewDeadLetter {
  /** Tells this failure from others, and is the same on each delivery. A live post goes by its key instead. */
  identity?: string;
  stage: Stage;
  reason: string;
  /** With the text that failed, where a post was read. */
  key?: PostKey & { text?: string };
  /** Where the message that failed lies. */
  origin?: { topic: string; partition: number; offset: string };
  /** What a retry publishes, and where. */
  topic: string;
  message: Buffer;
}

export interface RetriedLetter {
  id: string;
  topic: string;
  key: PostKey | undefined;
  message: Buffer;
}

const storable = (text: string): string => text.toWellFormed().replaceAll('\0', '\uFFFD');

function shown(letter: DeadLetterEntity): DeadLetter {
  const { id, stage, reason, source, postId, payload, time, topic, partition, offset } = letter;
  return {
    id,
    stage,
    reason,
    source,
    post_id: postId,
    payload,
    time: time.toISOString(),
    topic,
    partition,
    offset,
  };
}

export class DeadLetterRepository {
  private readonly letters: Repository<DeadLetterEntity>;

  constructor(private readonly dataSource: DataSource) {
    this.letters = dataSource.getRepository(DeadLetterEntity);
  }

  /**
   * A letter that fails again takes a new id, so that the retry that sent it does not remove it. There is none for
   * a deleted post, nor for a live text that has its summary or has been revised.
   */
  async add({ identity, stage, reason, key, origin, topic, message }: NewDeadLetter): Promise<void> {
    await this.dataSource.query(
      `insert into zhaiyao_private.dead_letters
         (identity, source, post_id, stage, reason, payload, retry_topic, retry_message, topic, partition, "offset")
       select coalesce($1, 'post ' || json_build_array($2::text, $3::text)), $2, $3, $4, $5, $6, $7, $8, $10, $11, $12
       where ($1::text is not null or not exists (
           select from zhaiyao_private.summaries where source = $2 and post_id = $3 and newest and text = coalesce($9, text)
           union all select from zhaiyao_private.accepted_posts where source = $2 and post_id = $3 and text <> $9
             and exists (select from zhaiyao_private.revisions where source = $2 and post_id = $3 and text = $9)))
         and not exists (select from zhaiyao_private.deletions where key_hash = zhaiyao_private.key_hash($2, $3) and not lifted)
       on conflict (identity) do update set (id, stage, reason, payload, retry_message, time, topic, partition, "offset") =
         (excluded.id, excluded.stage, excluded.reason, excluded.payload, excluded.retry_message, excluded.time,
          excluded.topic, excluded.partition, excluded.offset)`,
      [
        identity,
        key?.source,
        key?.id,
        stage,
        storable(reason),
        storable(message.toString()),
        topic,
        message,
        key?.text,
        origin?.topic,
        origin?.partition,
        origin?.offset,
      ],
    );
  }

  /** Oldest first. */
  async list(after: string, limit: number, signal?: AbortSignal): Promise<DeadLetter[]> {
    const read = cancellable(this.dataSource, signal);
    const letters = await read<DeadLetterEntity[]>(
      `select id, stage, reason, source, post_id as "postId", payload, time, topic, partition, "offset"
       from zhaiyao_private.dead_letters where id > $1 order by id limit $2`,
      [after, limit],
    );
    return letters.map(shown);
  }

  async ofPost({ source, id }: PostKey): Promise<DeadLetter | undefined> {
    const letter = await this.letters.findOne({ where: { source, postId: id }, order: { id: 'DESC' } });
    return letter ? shown(letter) : undefined;
  }

  async missing(ids: string[]): Promise<string[]> {
    const found = await this.letters.find({ select: { id: true }, where: { id: In(ids) } });
    const present = new Set(found.map(({ id }) => id));
    return ids.filter((id) => !present.has(id));
  }

  /** Hands the letters with these ids, or all present ones, to `resend`, and removes those that it says it has sent. */
  async retry(
    ids: string[] | undefined,
    resend: (letter: RetriedLetter) => Promise<boolean>,
  ): Promise<number> {
    const [last] = await this.letters.find({ select: { id: true }, order: { id: 'DESC' }, take: 1 });
    const chosen = [LessThanOrEqual(last?.id ?? '0'), ...(ids ? [In(ids)] : [])];
    let retried = 0;
    for (let after = '0'; ;) {
      const letter = await this.letters.findOne({
        select: { id: true, source: true, postId: true, retryTopic: true, retryMessage: true },
        where: { id: And(MoreThan(after), ...chosen) },
        order: { id: 'ASC' },
      });
      if (!letter) return retried;
      const { id, source, postId, retryTopic: topic, retryMessage: message } = letter;
      after = id;
      const key = source && postId ? { source, id: postId } : undefined;
      if (!(await resend({ id, topic, message, key }))) continue;
      await this.letters.delete({ id });
      retried++;
    }
  }

  /**
   * Removes the letters with these ids, or all, and returns their number. A post that is left with neither
   * a letter nor a summary is forgotten too, and one whose revision failed goes back to the text of its summary.
   * Either would otherwise read as in flight for ever.
   */
  delete(ids: string[] | undefined): Promise<number> {
    return this.dataSource.transaction(async (manager) => {
      await manager.query(LIMIT_IDLE_TIME);
      // The locks that posts are deleted under.
      await manager.query('select from zhaiyao_private.followers order by name for update');
      await manager.query('select zhaiyao_private.lock_last_seq()');
      const [{ deleted }] = await manager.query<[{ deleted: number }]>(
        `with gone as (
           delete from zhaiyao_private.dead_letters where $1::bigint[] is null or id = any ($1)
           returning id, source, post_id, identity),
         reverted as (
           update zhaiyao_private.accepted_posts post
           set text = shown.text, version = version + 1,
             history = jsonb_set(history, '{present}', jsonb_build_object('firstAt', history -> 'present' -> 'firstAt'))
           from gone join zhaiyao_private.summaries shown using (source, post_id)
           where (post.source, post.post_id) = (gone.source, gone.post_id) and gone.identity like 'post %'
             and shown.newest and shown.text <> post.text
           returning post.source, post.post_id, post.text),
         restored as (
           delete from zhaiyao_private.revisions where (source, post_id, text) in (table reverted)),
         forgotten as (
           delete from zhaiyao_private.accepted_posts post using gone
           where (post.source, post.post_id) = (gone.source, gone.post_id)
             and not exists (select from zhaiyao_private.summaries where (source, post_id) = (post.source, post.post_id))
             and not exists (select from zhaiyao_private.dead_letters
                             where (source, post_id) = (post.source, post.post_id) and id not in (select id from gone))
           returning 1),
         counted as (
           update zhaiyao_private.counters set value = value - (select count(*) from forgotten) where name = 'accepted_posts')
         select count(*)::integer as deleted from gone`,
        [ids],
      );
      return deleted;
    });
  }
}
