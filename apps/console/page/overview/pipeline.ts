import type { Status } from '../../../../libs/contracts/src/api.js';
import { pause } from '../api.js';
import { poll } from '../connection.js';
import { byId, type Classes, element, fill, keyed, placeholders } from '../dom.js';
import { number, onLanguage, text } from '../language.js';
import type { TextKey } from '../texts/index.js';
import { refreshTrends } from './trends.js';
import { serverMessage } from '../failure.js';
import { keepingPlace } from '../place.js';
import { link } from '../navigation.js';

const POLL_MS = 2000;
const RATE_SAMPLES = 5;
const STAGES = ['segmenter', 'selector', 'summarizer'] as const;

const samples: { stored: number; time: number }[] = [];

/** Posts stored a second, over the last few polls. */
function rate(stored: number): number {
  samples.push({ stored, time: Date.now() });
  if (samples.length > RATE_SAMPLES) samples.shift();
  const seconds = (Date.now() - samples[0].time) / 1000;
  return samples.length > 1 ? Math.max(0, stored - samples[0].stored) / seconds : 0;
}

const figure = (name: TextKey, value: number | undefined, classes: Classes = ''): HTMLElement =>
  element(
    `div${classes}`,
    {},
    element('b', {}, value === undefined ? '?' : number(value)),
    element('span', {}, text(name)),
  );

const feedRow = ({ url, source, healthy, error }: Status['feeds'][number]): HTMLElement =>
  element(
    healthy ? 'li' : 'li.failing',
    { title: url },
    source ?? url,
    error && keyed(url, serverMessage(error, text('why'))),
  );

function draw(
  { deployment, stored, dead, lost, lag, feeds, faults, channels }: Status,
  perSecond: number,
): void {
  const stages = STAGES.map((stage) => figure(stage, lag?.[stage], lag?.[stage] ? '.busy' : ''));
  const parts: HTMLElement[] = [
    element(
      'div.figures',
      {},
      figure('rate', perSecond),
      figure('stored', stored),
      figure('dead', dead, dead > 0 ? '.failing' : ''),
    ),
    element('h3', {}, text('lag')),
    element('div.stages', {}, ...stages),
  ];
  if (feeds.length > 0)
    parts.push(element('h3', {}, text('feeds')), element('ul.feeds', {}, ...feeds.map(feedRow)));
  if (lost > 0) parts.push(element('div.trouble', {}, text('lost', lost)));
  for (const [name, reason] of Object.entries(faults))
    parts.push(
      element('div.trouble', {}, text('heldUp', name), keyed(name, serverMessage(reason, text('why')))),
    );
  for (const { name } of channels.filter(({ error }) => error))
    parts.push(keyed(`channel ${name}`, link('.trouble', { view: 'watches' }, text('channelFailing', name))));
  byId('deployment').textContent = text(deployment);
  fill(byId('pipeline'), ...parts);
}

export async function watchPipeline(): Promise<void> {
  let shown: Status | undefined;
  let perSecond = 0;
  const redraw = (): void => shown && keepingPlace(byId('pipeline'), () => draw(shown!, perSecond));
  onLanguage(redraw);
  byId('pipeline').append(...placeholders(1));
  for (; ; await pause(POLL_MS)) {
    if (document.hidden) continue;
    const status = await poll<Status>('v1/status');
    byId('pipeline').classList.toggle('stale', !status);
    if (!status) continue;
    refreshTrends(status.stored !== shown?.stored);
    [shown, perSecond] = [status, rate(status.stored)];
    redraw();
  }
}
