import { Column, Entity, PrimaryColumn } from 'typeorm';

/** An item by hashes alone, so that nothing readable outlasts a deleted post. A part that it lacks is empty. */
export interface KnownItem {
  /** Of its source and the id that the feed gives it. */
  key: string;
  link: string;
  text: string;
  author: string;
  date: string;
  title: string;
  /** Its post's id, where the feed's is shared. */
  id?: string;
}

export interface FeedMemory {
  items: KnownItem[];
  /** Hashes of the document's items that have become dead letters. */
  refused: string[];
}

/** What the poller remembers of a feed, and what `status` shows of it. */
@Entity('feeds')
export class FeedEntity {
  /** As it is shown. */
  @PrimaryColumn('text') url!: string;
  @Column('text', { nullable: true }) source!: string | null;
  @Column('jsonb') memory!: FeedMemory;
  @Column('text', { nullable: true }) etag!: string | null;
  @Column('text', { name: 'last_modified', nullable: true }) lastModified!: string | null;
  @Column('timestamptz', { name: 'polled_at', nullable: true }) polledAt!: Date | null;
  @Column('timestamptz', { name: 'succeeded_at', nullable: true }) succeededAt!: Date | null;
  @Column('integer', { default: 0 }) failures!: number;
  @Column('text', { nullable: true }) error!: string | null;
  @Column('integer', { default: 0 }) posts!: number;
  @Column('text', { name: 'leased_by', nullable: true, select: false }) leasedBy!: string | null;
}
