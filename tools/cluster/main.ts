import { once } from 'node:events';
import { parseArgs } from 'node:util';
import { runTool } from '../processes.js';
import { startCluster } from './local-cluster.js';

await runTool(async () => {
  const { values } = parseArgs({
    options: {
      'kafka-port': { type: 'string', default: '19092' },
      'postgres-port': { type: 'string', default: '15432' },
    },
  });
  const cluster = await startCluster([Number(values['kafka-port']), Number(values['postgres-port'])]);
  console.log(`export KAFKA_BROKERS=${cluster.kafka.brokers}\nexport DATABASE_URL=${cluster.postgres.url}`);
  console.error(
    `Kafka and PostgreSQL are up. Ctrl-C stops them and deletes their data in ${cluster.folder}.`,
  );
  console.error(`If you end the broker, this starts it again:\n${cluster.kafka.command}`);
  const up = new Map([
    ['Kafka', cluster.kafka.broker],
    ['PostgreSQL', cluster.postgres.server],
  ]);
  // This also keeps the process alive when both servers have ended.
  const watching = setInterval(() => {
    for (const [name, { running }] of up) {
      if (!running && up.delete(name))
        console.error(`${name} has ended. Ctrl-C will now keep ${cluster.folder}: delete it yourself.`);
    }
  }, 500);
  const signals = ['SIGINT', 'SIGTERM'];
  // Under npm, Ctrl-C arrives twice: once from the terminal, and once passed on.
  for (const signal of signals) process.removeAllListeners(signal).on(signal, () => undefined);
  await Promise.race(signals.map((signal) => once(process, signal)));
  clearInterval(watching);
  await cluster.stop();
});
