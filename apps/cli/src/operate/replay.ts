import { resolve } from 'node:path';
import { setTimeout } from 'node:timers/promises';
import cliProgress, { Presets, SingleBar, type TimeFormatter } from 'cli-progress';
import type { Replay, ReplayRequest } from '#contracts';
import { describeModel } from '#summarize';
import { callServer, type ServerAddress, ServerAwayError } from './api-client.js';
import { timeOf } from './time-flag.js';

const ACTIONS = ['pause', 'resume', 'cancel'] as const;
const POLL_MS = 500;
const RESTART_PATIENCE_MS = 120_000;

export interface ReplayOptions extends ServerAddress {
  hashtag?: string;
  kafkaTopic?: string;
  from?: string;
  to?: string;
  model?: string;
  trial: boolean;
  pause?: number;
  resume?: number;
  cancel?: number;
  wait: boolean;
  json: boolean;
}

async function requestOf({
  hashtag,
  kafkaTopic,
  from,
  to,
  model,
  trial,
}: ReplayOptions): Promise<ReplayRequest> {
  return {
    hashtag: hashtag?.trim().replace(/^#|#$/g, ''),
    kafka_topic: kafkaTopic,
    trial: trial || undefined,
    from: timeOf('--from', from),
    to: timeOf('--to', to),
    model:
      model === undefined
        ? undefined
        : { folder: resolve(model), version: (await describeModel(model)).version },
  };
}

async function begin(options: ReplayOptions): Promise<Replay> {
  const { hashtag, kafkaTopic, from, to } = options;
  const [action, ...others] = ACTIONS.filter((name) => options[name]);
  if (!action) return callServer(options, '/v1/replays', await requestOf(options));
  if (others.length > 0 || (hashtag ?? kafkaTopic ?? from ?? to) || options.trial) {
    throw new Error(
      '--pause, --resume and --cancel name a replay that has its range: give one, and no range',
    );
  }
  return callServer(options, `/v1/replays/${options[action]}/${action}`, {});
}

/** Until it knows a rate, the bar gives 0 or a word for the seconds. */
const formatTime: TimeFormatter = (seconds, options, rounding) =>
  seconds > 0 ? ` | ${cliProgress.Format.TimeFormat(seconds, options, rounding)} left` : '';

/** The replay lives in the server, so this outlasts a restart of it, and Ctrl-C stops only the watching. */
async function watch(server: ServerAddress, started: Replay): Promise<Replay> {
  const format = `replay ${started.id} [{bar}] {value}/{total} posts{eta_formatted}`;
  const bar = new SingleBar(
    { format, formatTime, noTTYOutput: true, notTTYSchedule: 5000, linewrap: true },
    Presets.legacy,
  );
  let replay = started;
  let answeredAt = Date.now();
  try {
    while (replay.state === 'running') {
      await setTimeout(POLL_MS);
      try {
        replay = await callServer<Replay>(server, `/v1/replays/${replay.id}`);
        answeredAt = Date.now();
      } catch (error) {
        if (!(error instanceof ServerAwayError) || Date.now() - answeredAt > RESTART_PATIENCE_MS) throw error;
      }
      if (!replay.total) continue;
      if (!bar.isActive) bar.start(replay.total, replay.done);
      bar.setTotal(replay.total);
      bar.update(replay.done);
    }
  } finally {
    bar.stop();
  }
  return replay;
}

function describe({ id, state, done, total, unreadable, added, changed, skipped }: Replay): string {
  if (state === 'running')
    return `Replay ${id} is running. Watch it with: zhaiyao replay --resume ${id} --wait`;
  if (state === 'paused')
    return `Replay ${id} is paused at ${done} of ${total ?? '?'}. Go on with: zhaiyao replay --resume ${id}`;
  if (state === 'cancelled') return `Replay ${id} is cancelled. The rows that it stored remain.`;
  if (total === 0) return `Replay ${id} is done: no post is in that range.`;
  const rows = added === null ? '' : ` Rows: ${added} added, ${changed} changed, ${skipped} skipped.`;
  return `Replay ${id} is done: ${done} read${unreadable ? `, of which ${unreadable} held no post` : ''}.${rows}`;
}

export async function replay(options: ReplayOptions): Promise<void> {
  const started = await begin(options);
  const latest = options.wait ? await watch(options, started) : started;
  if (options.json) console.log(JSON.stringify(latest));
  if (latest.state === 'failed') throw new Error(`replay ${latest.id} failed: ${latest.error}`);
  if (!options.json) console.log(describe(latest));
  if (latest.state !== 'done' && !options.pause && !options.cancel && options.wait) process.exitCode = 1;
}
