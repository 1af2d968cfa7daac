import {
  type Brief,
  type Channel,
  type Language,
  parseWith,
  type TestResult,
  type Watch,
  type WatchList,
  watchNameSchema,
  type WatchRequest,
} from '#contracts';
import { callServer, type ServerAddress } from './api-client.js';
import { printable, printTable } from './table.js';

type Options = ServerAddress & { json: boolean };

const routeOf = (name: string): string =>
  `/v1/watches/${encodeURIComponent(parseWith(watchNameSchema, name))}`;
const feedOf = ({ url }: Options, name: string): string => url.replace(/\/*$/, `${routeOf(name)}/feed.xml`);
const printJson = (answer: object): void => console.log(JSON.stringify(answer, null, 2));

export async function addWatch(
  options: Options & { channel: string[]; brief?: string; language?: Language; replace: boolean },
  name: string,
  query: string,
): Promise<void> {
  const { channel: channels, brief, language, replace } = options;
  const request: WatchRequest = { name, query, channels, brief, language, replace };
  const watch = await callServer<Watch>(options, '/v1/watches', request);
  if (options.json) return printJson(watch);
  console.log(`Watching ${printable(watch.query)} as ${name}, from now on.`);
  console.log(`Alerts go to ${[...watch.channels, feedOf(options, name)].join(', ')}`);
  if (watch.brief) console.log(`The brief goes there each day at ${watch.brief}, Beijing time.`);
  const { posts } = await callServer<Brief>(options, `/v1/brief?limit=1&watch=${encodeURIComponent(name)}`);
  console.log(`Posts of the last 24 hours that match: ${posts}.`);
}

export function printChannels(channels: Channel[]): void {
  printTable(
    ['channel', 'kind', 'health', 'waiting', 'given up', 'last sent', 'error'],
    channels.map(({ name, kind, failures, waiting, given_up: givenUp, sent_at: sentAt, error }) => [
      name,
      kind,
      failures > 0 ? `${failures} failed` : error ? 'missing' : 'ok',
      waiting,
      givenUp,
      sentAt ?? 'never',
      error ?? '',
    ]),
  );
}

export async function listWatches(options: Options): Promise<void> {
  const list = await callServer<WatchList>(options, '/v1/watches');
  if (options.json) return printJson(list);
  if (list.items.length === 0) console.log('No watches: add one with `zhaiyao watch add NAME QUERY`.');
  else {
    printTable(
      ['watch', 'query', 'channels', 'brief', 'alerts', 'last alert'],
      list.items.map(({ name, query, channels, brief, alerts, alerted_at: alertedAt }) => [
        name,
        query,
        channels.join(', '),
        brief ?? '',
        alerts,
        alertedAt ?? 'never',
      ]),
    );
  }
  if (list.channels.length === 0) return;
  console.log();
  printChannels(list.channels);
}

export async function testWatch(options: Options, name: string): Promise<void> {
  const result = await callServer<TestResult>(options, `${routeOf(name)}/test`, {});
  const { deliveries } = result;
  if (options.json) printJson(result);
  else if (deliveries.length === 0) console.log(`It has no channel, only its feed: ${feedOf(options, name)}`);
  else for (const { channel, error } of deliveries) console.log(`${channel}: ${printable(error ?? 'sent')}`);
  const failed = deliveries.filter(({ state }) => state !== 'sent');
  if (failed.length > 0)
    throw new Error(`the test did not reach ${failed.map(({ channel }) => channel).join(', ')}`);
}

export async function removeWatch(options: Options, name: string): Promise<void> {
  const watch = await callServer<Watch>(options, routeOf(name), undefined, 'DELETE');
  if (options.json) printJson(watch);
  else console.log(`Removed ${name}.`);
}
