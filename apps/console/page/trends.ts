import type { Trends } from '../src/answers.js';
import { request } from './api.js';
import { button, byId, element, placeholders } from './dom.js';
import { currentFilter, narrowFilter } from './filter.js';
import { beijingTime, failure, number, shownTime, text } from './language.js';

const DAY_MS = 86_400_000;
const FEWEST_BARS = 12;
const SHORTEST_PAUSE_MS = 2000;
/** However large the database, an open page keeps it busy for a twentieth of the time at most. */
const PAUSE_PER_QUERY_MS = 20;

let latest = 0;
let loading: Promise<void> | undefined;
let timer: number | undefined;
let notBefore = 0;

const nothing = (words = text('nothingYet')): HTMLElement => element('p.nothing', {}, words);

function chart({ timeline, bucket_seconds: seconds }: Trends): HTMLElement[] {
  if (timeline.length === 0) return [nothing()];
  const size = seconds * 1000;
  const counts = new Map(timeline.map(({ start, posts }) => [Date.parse(start), posts]));
  const last = Math.max(...counts.keys());
  const first = Math.min(...counts.keys(), last - (FEWEST_BARS - 1) * size);
  const most = Math.max(...counts.values());
  const label = (time: number): string =>
    size < DAY_MS ? shownTime(time).slice(5) : shownTime(time).slice(0, 10);
  const bars = element('div.bars');
  for (let start = first; start <= last; start += size) {
    const posts = counts.get(start) ?? 0;
    const range = { from: beijingTime(start), to: beijingTime(start + size) };
    const fill = element('i');
    const bar = button('', () => narrowFilter(range), fill);
    bar.title = bar.ariaLabel = `${label(start)} · ${number(posts)}`;
    bar.disabled = posts === 0;
    fill.style.height = `${(100 * posts) / most}%`;
    bars.append(bar);
  }
  const axis = element('div.axis', {}, element('span', {}, label(first)), element('span', {}, label(last)));
  return [element('div.peak', {}, number(most)), bars, axis];
}

function ranking({ hashtags }: Trends): HTMLElement[] {
  return hashtags.map(({ hashtag, posts }) => {
    const row = button(
      '',
      () => narrowFilter({ hashtag }),
      element('span', { title: hashtag }, hashtag),
      element('b', {}, number(posts)),
    );
    row.style.setProperty('--share', `${(100 * posts) / hashtags[0].posts}%`);
    return element('li', {}, row);
  });
}

async function load(): Promise<void> {
  const mine = ++latest;
  const started = Date.now();
  try {
    const trends = await request('v1/summaries/trends', currentFilter());
    if (mine !== latest) return;
    byId('counted').textContent = text(trends.truncated ? 'countedNewest' : 'counted', trends.posts);
    byId('chart').replaceChildren(...chart(trends));
    byId('hashtags').replaceChildren(...(trends.hashtags.length > 0 ? ranking(trends) : [nothing()]));
  } catch (error) {
    if (mine !== latest) return;
    for (const id of ['chart', 'hashtags']) byId(id).replaceChildren(nothing(failure(error)));
  }
  notBefore = Date.now() + Math.max(SHORTEST_PAUSE_MS, PAUSE_PER_QUERY_MS * (Date.now() - started));
}

/** For a new search. */
export function showTrends(): void {
  clearTimeout(timer);
  timer = undefined;
  byId('counted').textContent = '';
  for (const id of ['chart', 'hashtags']) byId(id).replaceChildren(...placeholders(1));
  loading = load();
}

/** For new posts: once, when the last query is long enough ago. */
export async function refreshTrends(): Promise<void> {
  await loading;
  timer ??= setTimeout(() => {
    timer = undefined;
    loading = load();
  }, notBefore - Date.now());
}
