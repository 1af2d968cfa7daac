export interface PartitionProgress {
  partition: number;
  /** The first offset that Kafka still has. */
  low: number;
  /** The offset of the next message to be written. */
  high: number;
  /** The next offset that the group will read, if Kafka knows. */
  committed: number | null;
}

export interface Commit {
  partition: number;
  /** The offset that Kafka holds, if the ledger was told of it first. */
  from: number | null;
  to: number;
}

/** What a cluster notes in its database, where it outlasts Kafka's messages and offsets. Names are in full. */
export interface Ledger {
  /** Counts, once, the messages that went before they were read. */
  countLosses(topic: string, partitions: PartitionProgress[]): Promise<void>;
  /** Notes the commits of a topic that is read into the database, and notices that earlier ones are missing, as after a restore. */
  witness(topics: { first: string; read: string }, commits: Commit[]): Promise<void>;
  /** Notes that all which reached a pipeline's first topic before this time has passed its last stage. */
  settle(first: string, time: Date): Promise<void>;
}
