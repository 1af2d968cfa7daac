import { type Answers, request } from './api.js';
import { byId, type Classes, element, placeholders } from './dom.js';
import { number, text } from './language.js';
import type { TextKey } from './texts.js';

type Status = Answers['v1/status'];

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
  element(healthy ? 'li' : 'li.failing', { title: url }, source ?? url, error && element('small', {}, error));

function draw({ deployment, stored, dead, lag, feeds }: Status): void {
  const stages = STAGES.map((stage) => figure(stage, lag?.[stage], lag?.[stage] ? '.busy' : ''));
  const parts: HTMLElement[] = [
    element(
      'div.figures',
      {},
      figure('rate', rate(stored)),
      figure('stored', stored),
      figure('dead', dead, dead > 0 ? '.failing' : ''),
    ),
    element('h3', {}, text('lag')),
    element('div.stages', {}, ...stages),
  ];
  if (feeds.length > 0)
    parts.push(element('h3', {}, text('feeds')), element('ul.feeds', {}, ...feeds.map(feedRow)));
  byId('deployment').textContent = text(deployment);
  byId('pipeline').replaceChildren(...parts);
}

async function poll(): Promise<void> {
  if (!document.hidden) {
    const status = await request('v1/status').catch(() => undefined);
    byId('pipeline').classList.toggle('stale', !status);
    if (status) draw(status);
  }
  setTimeout(() => void poll(), POLL_MS);
}

export function watchPipeline(): void {
  byId('pipeline').append(...placeholders(1));
  void poll();
}
