import type { Bus } from '../bus.js';
import { LogTables, type Query } from './log-tables.js';

const PAGE_MESSAGES = 500;

/** Runs work in a transaction that has the embedded log to itself. Gives undefined while another process has it. */
export type WithLog = <Result>(work: (query: Query) => Promise<Result>) => Promise<Result | undefined>;

/** Moves the oldest messages that the embedded log holds for a topic to another bus, and returns their number. */
export function handOverPage(
  withLog: WithLog,
  topic: string,
  bus: Pick<Bus, 'publish'>,
): Promise<number | undefined> {
  return withLog(async (query) => {
    const tables = new LogTables(query);
    const from = await tables.oldest(topic);
    if (from === undefined) return 0;
    const messages = await tables.read(topic, from, from + PAGE_MESSAGES);
    await bus.publish(
      topic,
      messages.map(({ key, value }) => ({ key: key!, value: value! })),
    );
    await tables.delete([{ topic, from, to: from + PAGE_MESSAGES }]);
    return messages.length;
  });
}
