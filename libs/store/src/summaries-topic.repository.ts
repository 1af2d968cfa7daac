import type { DataSource } from 'typeorm';
import { LIMIT_IDLE_TIME } from './endpoint.js';
import type { Changes, Follower } from './follower.repository.js';

/** While a follower has this name, a deletion keeps its post's key for the tombstone. */
export const SUMMARIES_FOLLOWER = 'summaries-topic';

/** The cursor of the `summaries` topic, whose writes no transaction can take back. */
export class SummariesTopicRepository {
  constructor(private readonly dataSource: DataSource) {}

  /** Moves the cursor past changes that are on the topic, and forgets their deleted keys. False without the lease. */
  async advance({ name, holder }: Follower, { after, upTo, deletions }: Changes): Promise<boolean> {
    const moved = await this.dataSource.query<unknown[]>(
      `with moved as (
         update zhaiyao_private.followers set seq = $4 where (name, leased_by, seq) = ($1, $2, $3) returning seq),
       forgotten as (
         update zhaiyao_private.deletions set source = null, post_id = null
         where seq = any ($5) and exists (select from moved))
       select from moved`,
      [name, holder, after, upTo, deletions.map(({ seq }) => seq)],
    );
    return moved.length > 0;
  }

  /**
   * For changes that may have reached the topic after later ones: has all from them on sent again, with the
   * tombstones of their posts. False while another replica may be sending the very same, and would undo this.
   */
  rewind({ name, holder }: Follower, { after, rows }: Changes): Promise<boolean> {
    return this.dataSource.transaction(async (manager) => {
      await manager.query(LIMIT_IDLE_TIME);
      const [, rewound] = await manager.query<[unknown[], number]>(
        `update zhaiyao_private.followers set seq = least(seq, $3)
         where name = $1 and (seq > $3 or coalesce(leased_by, $2) = $2 or leased_until < now())`,
        [name, holder, after],
      );
      if (rewound === 0) return false;
      await manager.query(
        `update zhaiyao_private.deletions set (source, post_id) = (sent.source, sent.id)
         from unnest($1::text[], $2::text[]) sent (source, id)
         where key_hash = zhaiyao_private.key_hash(sent.source, sent.id)`,
        [rows.map(({ source }) => source), rows.map(({ post_id }) => post_id)],
      );
      return true;
    });
  }
}
