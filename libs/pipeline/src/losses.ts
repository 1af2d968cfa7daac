import type { Gap } from '#store';

/** What an operator is told of a database that is behind Kafka. */
export function adviceOn({ topic, from }: Gap): string {
  const replay = `zhaiyao replay --kafka-topic ${topic}${from ? ` --from ${from.toISOString()}` : ''}`;
  return (
    'the database lacks posts that were stored before, as after a restore from a backup. ' +
    `Run \`${replay}\`, and then repeat any deletions made since the backup`
  );
}
