import { Column, Entity, PrimaryGeneratedColumn } from 'typeorm';
import type { Stage } from '#contracts';

@Entity('dead_letters')
export class DeadLetterEntity {
  @PrimaryGeneratedColumn({ type: 'bigint' }) id!: string;
  @Column('text') stage!: Stage;
  @Column('text') reason!: string;
  @Column('text', { nullable: true }) source!: string | null;
  @Column('text', { name: 'post_id', nullable: true }) postId!: string | null;
  @Column('text') payload!: string;
  @Column('text', { name: 'retry_topic' }) retryTopic!: string;
  @Column('bytea', { name: 'retry_message', select: false }) retryMessage!: Buffer;
  @Column('timestamptz') time!: Date;
  @Column('text', { nullable: true }) topic!: string | null;
  @Column('integer', { nullable: true }) partition!: number | null;
  @Column('bigint', { nullable: true }) offset!: string | null;
}
