import type { DataSource } from 'typeorm';
import type { PostKey } from '#contracts';
import type { Facts, Post, Sending } from '#posts';

/** Posts that one statement looks at. */
const STEP_POSTS = 5000;

// The text is null for a post that has no history but its summary.
const NEXT_POSTS = `
select source, post_id as id, case when text is not null
    and not exists (select from zhaiyao_private.summaries
                    where (source, post_id, text) = (post.source, post.post_id, post.text) and newest offset 0)
    and not exists (select from zhaiyao_private.dead_letters
                    where identity = 'post ' || json_build_array(post.source, post.post_id) offset 0)
  then json_build_object('text', text, 'facts', history -> 'facts', 'acceptedAt', history -> 'present' -> 'firstAt')
  end as unfinished
from zhaiyao_private.accepted_posts post where (source, post_id) > ($1, $2) order by source, post_id limit ${STEP_POSTS}`;

type Row = PostKey & { unfinished: { text: string; facts: Facts; acceptedAt: number } | null };

/** The database has the text of each post that it has admitted, so it can make good what Kafka loses. */
export class LostPostsRepository {
  constructor(private readonly dataSource: DataSource) {}

  /** If messages were lost since the last time, hands `resend` every post that is in flight. Returns their number. */
  async recover(resend: (sendings: Sending[]) => Promise<void>): Promise<number> {
    const losses = await this.dataSource.query<unknown[]>(
      'select topic, partition, lost from zhaiyao_private.kafka_partitions where lost > recovered',
    );
    if (losses.length === 0) return 0;
    let posts = 0;
    for await (const sendings of this.inFlight()) {
      await resend(sendings);
      posts += sendings.length;
    }
    await this.dataSource.query(
      `update zhaiyao_private.kafka_partitions known set recovered = greatest(recovered, seen.lost)
       from json_to_recordset($1) as seen (topic text, partition integer, lost bigint)
       where (known.topic, known.partition) = (seen.topic, seen.partition)`,
      [JSON.stringify(losses)],
    );
    return posts;
  }

  private async *inFlight(): AsyncGenerator<Sending[]> {
    for (let after: PostKey | undefined = { source: '', id: '' }; after;) {
      const rows: Row[] = await this.dataSource.query<Row[]>(NEXT_POSTS, [after.source, after.id]);
      const sendings = rows.flatMap(({ source, id, unfinished }) => {
        if (!unfinished) return [];
        const post: Post = { ...unfinished.facts, source, id, text: unfinished.text };
        return [{ post, acceptedAt: unfinished.acceptedAt }];
      });
      if (sendings.length > 0) yield sendings;
      after = rows[STEP_POSTS - 1];
    }
  }
}
