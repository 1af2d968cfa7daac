import type { Status } from '#contracts';
import { callServer, type ServerAddress } from './api-client.js';
import { printTable } from './table.js';
import { printChannels } from './watches.js';

export async function printStatus(settings: ServerAddress & { json: boolean }): Promise<void> {
  const status = await callServer<Status>(settings, '/v1/status');
  if (settings.json) return console.log(JSON.stringify(status, null, 2));
  const { deployment, accepted, stored, dead, lag, replay_lag: replayLag, replays, feeds } = status;
  printTable(['deployment', 'accepted', 'stored', 'dead'], [[deployment, accepted, stored, dead]]);

  console.log();
  if (lag) {
    const stages = Object.keys(lag) as (keyof typeof lag)[];
    printTable(
      ['stage', 'lag', 'replay lag'],
      [
        ...stages.map((stage) => [stage, lag[stage], replayLag?.[stage] ?? '?']),
        ['monitor', status.monitor_lag, ''],
      ],
    );
  } else console.log('The lag is unknown: the bus does not answer.');

  if (status.topics.length > 0) {
    console.log();
    printTable(
      ['topic', 'partitions', 'replicas', 'retention', 'keeps unread', 'lost'],
      status.topics.map((topic) => [
        topic.name,
        topic.partitions,
        topic.replicas,
        topic.retention_hours === null ? '' : `${Number(topic.retention_hours.toPrecision(4))} h`,
        topic.keeps_unread ? 'yes' : 'no',
        topic.lost,
      ]),
    );
  }

  const notes = Object.entries(status.faults).map(([part, fault]) => `${part}: ${fault}`);
  if (status.lost > 0)
    notes.push(
      `Kafka deleted ${status.lost} messages unread. Ingest sends again those posts that it had counted.`,
    );
  if (status.summaries_lag) notes.push(`Changes that wait for the summaries topic: ${status.summaries_lag}.`);
  if (status.replaced_workers > 0)
    notes.push(`Inference workers replaced since the start: ${status.replaced_workers}. The log says why.`);
  if (notes.length > 0) console.log(['', ...notes].join('\n'));

  if (replays.length > 0) {
    console.log();
    printTable(
      ['replay', 'state', 'done', 'of', 'error'],
      replays.map(({ id, state, done, total, error }) => [id, state, done, total ?? '?', error ?? '']),
    );
  }
  if (status.channels.length > 0) {
    console.log();
    printChannels(status.channels);
  }
  if (feeds.length > 0) {
    console.log();
    printTable(
      ['feed', 'source', 'health', 'posts', 'last good poll', 'error'],
      feeds.map((feed) => [
        feed.url,
        feed.source ?? '',
        feed.healthy ? 'ok' : `${feed.failures} failed`,
        feed.posts,
        feed.succeeded_at ?? 'never',
        feed.error ?? '',
      ]),
    );
  }
}
