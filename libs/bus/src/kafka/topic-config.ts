import kafkajs, { type Admin } from 'kafkajs';
import { deleteRecords } from './delete-records.js';

export type TopicConfig = Record<string, string>;

export const HOUR_MS = 3_600_000;
const DAY_MS = 24 * HOUR_MS;
const DEFAULT_RETENTION_HOURS = 168;
const UNLIMITED = '-1';

/**
 * Kafka's retention deletes unread messages too, so on our topics it is off, and we trim them. A topic has no
 * place for notes, but ignores the settings of compaction unless it is compacted: one holds our mark, without
 * which a topic that its owner keeps for ever would look like ours, and one holds the retention.
 */
const MARK = { 'max.compaction.lag.ms': String(0x7a68616979) };
const RETENTION = 'delete.retention.ms';
/** What the first release set on each topic that it created. */
const FIRST_SETTINGS = ['retention.ms', 'message.timestamp.type', 'min.insync.replicas'];

const millisecondsOf = (hours: number): string => String(Math.round(hours * HOUR_MS));

export function pipelineConfig(retentionHours = DEFAULT_RETENTION_HOURS): TopicConfig {
  return {
    ...MARK,
    [RETENTION]: millisecondsOf(retentionHours),
    'cleanup.policy': 'delete',
    'retention.ms': UNLIMITED,
    'retention.bytes': UNLIMITED,
    // Trimmed messages leave the disk with their segment.
    'segment.ms': String(DAY_MS),
    // With a producer's own clock, a post stamped long ago would be trimmed as soon as it is read.
    'message.timestamp.type': 'LogAppendTime',
  };
}

export const compactedConfig: TopicConfig = {
  'cleanup.policy': 'compact',
  // A deleted post's messages go within days, and its tombstone waits a week for slow consumers.
  'max.compaction.lag.ms': String(DAY_MS),
  'delete.retention.ms': String(7 * DAY_MS),
  'message.timestamp.type': 'LogAppendTime',
};

export const entriesOf = (config: TopicConfig): { name: string; value: string }[] =>
  Object.entries(config).map(([name, value]) => ({ name, value }));

export interface Retention {
  /** After how long messages are deleted, and by whom. */
  limit?: { milliseconds: number; by: 'us' | 'kafka' };
  keepsUnread: boolean;
  inTimeOrder: boolean;
}

export interface Described {
  /** What is set on the topic itself. */
  own: TopicConfig;
  /** With the brokers' defaults. */
  all: TopicConfig;
}

export async function describeTopic(admin: Admin, name: string): Promise<Described> {
  const { resources } = await admin.describeConfigs({
    includeSynonyms: false,
    resources: [{ type: kafkajs.ConfigResourceTypes.TOPIC, name }],
  });
  const all = resources[0].configEntries;
  const own = all.filter(({ configSource }) => configSource === kafkajs.ConfigSource.TOPIC_CONFIG);
  const configOf = (entries: typeof all): TopicConfig =>
    Object.fromEntries(entries.map(({ configName, configValue }) => [configName, configValue]));
  return { own: configOf(own), all: configOf(all) };
}

const isTrimmedByUs = (config: TopicConfig): boolean =>
  Object.entries(MARK).every(([name, value]) => config[name] === value) &&
  config['retention.ms'] === UNLIMITED &&
  config['cleanup.policy'] === 'delete';

export function retentionOf({ all }: Described): Retention {
  const byAge = all['retention.ms'] !== UNLIMITED;
  const deletes = all['cleanup.policy'].includes('delete');
  let limit: Retention['limit'];
  if (isTrimmedByUs(all)) limit = { milliseconds: Number(all[RETENTION]), by: 'us' };
  else if (deletes && byAge) limit = { milliseconds: Number(all['retention.ms']), by: 'kafka' };
  return {
    limit,
    keepsUnread: all['cleanup.policy'] === 'delete' && !byAge && all['retention.bytes'] === UNLIMITED,
    inTimeOrder: all['message.timestamp.type'] === 'LogAppendTime',
  };
}

/** The settings that a topic of ours should change to. Its retention stays, unless one is given. */
function changesFor({ own, all }: Described, retentionHours?: number): TopicConfig | undefined {
  const given = retentionHours === undefined ? undefined : millisecondsOf(retentionHours);
  if (isTrimmedByUs(all)) return given && given !== all[RETENTION] ? { [RETENTION]: given } : undefined;
  const isOurs =
    FIRST_SETTINGS.every((name) => name in own) &&
    own['message.timestamp.type'] === 'LogAppendTime' &&
    all['cleanup.policy'] === 'delete';
  if (!isOurs || own['retention.ms'] === UNLIMITED) return undefined;
  return {
    ...pipelineConfig(),
    ...own,
    ...MARK,
    'retention.ms': UNLIMITED,
    [RETENTION]: given ?? own['retention.ms'],
  };
}

/** Takes over the retention of a topic that the first release created, and sets that of any of ours. */
export async function adoptTopic(
  admin: Admin,
  topic: string,
  described: Described,
  retentionHours?: number,
): Promise<Described> {
  const changes = changesFor(described, retentionHours);
  if (!changes) return described;
  // Deletes nothing, but fails for a user who could never trim the topic.
  await deleteRecords(admin, topic, [{ partition: 0, offset: '0' }]);
  // This call resets each setting that it does not name.
  const own = { ...described.own, ...changes };
  await admin.alterConfigs({
    validateOnly: false,
    resources: [{ type: kafkajs.ConfigResourceTypes.TOPIC, name: topic, configEntries: entriesOf(own) }],
  });
  return { own, all: { ...described.all, ...own } };
}
