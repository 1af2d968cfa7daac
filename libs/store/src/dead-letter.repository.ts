import { And, type DataSource, In, LessThanOrEqual, MoreThan, type Repository } from 'typeorm';
import type { DeadLetter, PostKey, Stage } from '#contracts';
import { DeadLetterEntity } from './entities/dead-letter.entity.js';

export interface NewDeadLetter {
  /** Tells this failure from others, and is the same on each delivery. A live post goes by its key instead. */
  identity?: string;
  stage: Stage;
  reason: string;
  key?: PostKey;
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

function shown({ id, stage, reason, source, postId, payload, time }: DeadLetterEntity): DeadLetter {
  return { id, stage, reason, source, post_id: postId, payload, time: time.toISOString() };
}

export class DeadLetterRepository {
  private readonly letters: Repository<DeadLetterEntity>;

  constructor(private readonly dataSource: DataSource) {
    this.letters = dataSource.getRepository(DeadLetterEntity);
  }

  /** A letter that fails again takes a new id, so that the retry that sent it does not remove it. */
  async add({ identity, stage, reason, key, topic, message }: NewDeadLetter): Promise<void> {
    await this.dataSource.query(
      `insert into zhaiyao_private.dead_letters
         (identity, source, post_id, stage, reason, payload, retry_topic, retry_message)
       select coalesce($1, 'post ' || json_build_array($2::text, $3::text)), $2, $3, $4, $5, $6, $7, $8
       where $1::text is not null or not exists (select from zhaiyao_private.summaries where source = $2 and post_id = $3)
       on conflict (identity) do update set (id, stage, reason, payload, retry_message, time) =
         (excluded.id, excluded.stage, excluded.reason, excluded.payload, excluded.retry_message, excluded.time)`,
      [identity, key?.source, key?.id, stage, storable(reason), storable(message.toString()), topic, message],
    );
  }

  /** Oldest first. */
  async list(after: string, limit: number): Promise<DeadLetter[]> {
    const letters = await this.letters.find({
      where: { id: MoreThan(after) },
      order: { id: 'ASC' },
      take: limit,
    });
    return letters.map(shown);
  }

  async ofPost({ source, id }: PostKey): Promise<DeadLetter | undefined> {
    const letter = await this.letters.findOne({ where: { source, postId: id }, order: { id: 'DESC' } });
    return letter ? shown(letter) : undefined;
  }

  async missing(ids: string[]): Promise<string[]> {
    const found = await this.letters.find({ select: { id: true }, where: { id: In(ids) } });
    return ids.filter((id) => !found.some((letter) => letter.id === id));
  }

  /** Hands the letters with these ids, or all present ones, to `resend`, and removes those that it has sent. */
  async retry(ids: string[] | undefined, resend: (letter: RetriedLetter) => Promise<void>): Promise<number> {
    const [last] = await this.letters.find({ select: { id: true }, order: { id: 'DESC' }, take: 1 });
    const present = LessThanOrEqual(last?.id ?? '0');
    for (let retried = 0; ; retried++) {
      const letter = await this.letters.findOne({
        select: { id: true, source: true, postId: true, retryTopic: true, retryMessage: true },
        where: { id: ids ? And(In(ids), present) : present },
        order: { id: 'ASC' },
      });
      if (!letter) return retried;
      const { id, source, postId, retryTopic: topic, retryMessage: message } = letter;
      await resend({ id, topic, message, key: source && postId ? { source, id: postId } : undefined });
      await this.letters.delete({ id });
    }
  }
}
