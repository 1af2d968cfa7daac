import type { Logger } from 'pino';
import type { UpkeepOptions } from '#bus';
import { groupOf, INPUT_TOPICS, LANES, STAGES } from '#contracts';
import { within } from '#platform';
import { type Database, LedgerRepository, withLog } from '#store';
import { adviceOn } from '../losses.js';

/** The topics must still be watched while the database hangs, since that is when they fill. */
const DATABASE_TIMEOUT_MS = 20_000;

/** Gives the bus the pipeline's topics and the database. */
export function upkeepOptions({ dataSource }: Database, log: Logger): UpkeepOptions {
  const ledger = new LedgerRepository(dataSource);
  const inTime = <Result>(work: Promise<Result>): Promise<Result> => within(DATABASE_TIMEOUT_MS, work);
  return {
    pipelines: LANES.map((lane) =>
      STAGES.map((stage) => ({ topic: INPUT_TOPICS[stage][lane], group: groupOf(stage, lane) })),
    ),
    withLog: (work) => inTime(withLog(dataSource, work)),
    ledger: {
      countLosses: (topic, partitions) => inTime(ledger.countLosses(topic, partitions)),
      settle: (topic, time) => inTime(ledger.settle(topic, time)),
      async witness(topics, commits) {
        if (!(await inTime(ledger.witness(topics, commits)))) return;
        for (const gap of await inTime(ledger.gaps())) log.error(adviceOn(gap));
      },
    },
  };
}
