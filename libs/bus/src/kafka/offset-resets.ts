import { createRequire } from 'node:module';

/** Told which offset Kafka no longer has. If it rejects, the consumer starts again without skipping. */
export type ResetListener = (partition: number, offset: number) => Promise<void>;

interface OffsetManager {
  groupId: string;
  nextOffset(topic: string, partition: number): { toNumber(): number };
  setDefaultOffset: (this: OffsetManager, at: { topic: string; partition: number }) => Promise<void>;
}

const { prototype } = createRequire(import.meta.url)('kafkajs/src/consumer/offsetManager/index.js') as {
  prototype: OffsetManager;
};
const { setDefaultOffset } = prototype;

/** By group. */
export const resetListeners = new Map<string, ResetListener | undefined>();

/** When an offset is gone, kafkajs 2.2.4 overwrites the group's commit, and tells nobody how much it skips. */
export function reportResets(): void {
  prototype.setDefaultOffset = async function (at) {
    const gone = this.nextOffset(at.topic, at.partition).toNumber();
    await resetListeners.get(this.groupId)?.(at.partition, gone);
    await setDefaultOffset.call(this, at);
  };
}
