import { Column, Entity, PrimaryColumn } from 'typeorm';

/** What the poller remembers of a feed, and what `status` shows of it. */
@Entity('feeds')
export class FeedEntity {
  @PrimaryColumn('text') url!: string;
  @Column('text', { nullable: true }) etag!: string | null;
  @Column('text', { name: 'last_modified', nullable: true }) lastModified!: string | null;
  @Column('timestamptz', { name: 'polled_at', nullable: true }) polledAt!: Date | null;
  @Column('timestamptz', { name: 'succeeded_at', nullable: true }) succeededAt!: Date | null;
  @Column('integer', { default: 0 }) failures!: number;
  @Column('text', { nullable: true }) error!: string | null;
  @Column('integer', { default: 0 }) posts!: number;
  @Column('text', { name: 'leased_by', nullable: true, select: false }) leasedBy!: string | null;
}
