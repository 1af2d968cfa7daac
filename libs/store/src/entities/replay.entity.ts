import { Column, Entity, PrimaryGeneratedColumn } from 'typeorm';
import type { Replay, ReplayRequest } from '#contracts';

/** Where a replay goes on: for Kafka an offset for each partition, for stored posts the last one sent. */
export type ReplayPosition = Record<string, string>;

@Entity('replays')
export class ReplayEntity {
  @PrimaryGeneratedColumn() id!: number;
  @Column('text', { default: 'running' }) state!: Replay['state'];
  @Column('jsonb') request!: ReplayRequest;
  @Column('jsonb', { nullable: true }) position!: ReplayPosition | null;
  @Column('integer', { nullable: true }) total!: number | null;
  @Column('integer', { default: 0 }) sent!: number;
  @Column('integer', { default: 0 }) done!: number;
  @Column('integer', { default: 0 }) unreadable!: number;
  @Column('integer', { nullable: true }) added!: number | null;
  @Column('integer', { nullable: true }) changed!: number | null;
  @Column('text', { nullable: true }) error!: string | null;
  @Column('timestamptz', { name: 'created_at', default: () => 'now()' }) createdAt!: Date;
}
