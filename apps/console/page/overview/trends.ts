import type { Trends } from '../../src/answers.js';
import { get, isRefusal } from '../api.js';
import { button, byId, type Child, element, fill, keyed, placeholders } from '../dom.js';
import { changeFilter, currentFilter, narrowBy } from '../filter.js';
import { beijingTime, number, onLanguage, text } from '../language.js';
import { Pace } from '../pace.js';
import { keepingPlace } from '../place.js';
import { barChart, type Bucket, bucketsOf } from './bars.js';

const pace = new Pace(2000);

let search: string | undefined;
let trends: Trends | 'failed' | undefined;
let loading: AbortController | undefined;
let isStale = false;
let notBefore = 0;

const nothing = (words = text('nothingYet')): HTMLElement => element('p.nothing', {}, words);

/** A time of the address, which is Beijing's unless it has a zone. */
const instantOf = (time = ''): number =>
  Date.parse(
    /T.*(Z|[+-]\d\d:\d\d)$/.test(time)
      ? time
      : `${time.replace(' ', 'T')}${time.length === 10 ? 'T00:00' : ''}+08:00`,
  );

/** The first and the last bar may reach past the search's own times. */
function narrowTo(bar: Bucket): void {
  const { from, to } = currentFilter();
  changeFilter({
    from: instantOf(from) > bar.from ? from : beijingTime(bar.from),
    to: instantOf(to) < bar.to ? to : beijingTime(bar.to),
  });
}

function chart({ timeline, bucket_seconds: seconds, undated }: Trends): Child[] {
  if (timeline.length === 0) return [nothing(undated > 0 ? text('uncharted', undated) : undefined)];
  return [
    ...barChart(bucketsOf(timeline, seconds), narrowTo),
    undated > 0 && element('small', {}, text('uncharted', undated)),
  ];
}

function ranking({ hashtags }: Trends): HTMLElement[] {
  if (hashtags.length === 0) return [nothing()];
  return hashtags.map(({ hashtag, posts }) => {
    const row = button(
      '',
      () => narrowBy(`#${hashtag}#`),
      element('span', { title: hashtag }, hashtag),
      element('b', {}, number(posts)),
    );
    row.style.setProperty('--share', `${(100 * posts) / hashtags[0].posts}%`);
    return element('li', {}, keyed(hashtag, row));
  });
}

function draw(): void {
  const known = typeof trends === 'object' ? trends : undefined;
  const instead = (): HTMLElement[] => (trends ? [nothing(text('failed'))] : placeholders(1));
  byId('counted').textContent = known ? text(known.truncated ? 'countedNewest' : 'counted', known.posts) : '';
  keepingPlace(byId('overview'), () => {
    fill(byId('chart'), ...(known ? chart(known) : instead()));
    fill(byId('hashtags'), ...(known ? ranking(known) : instead()));
  });
}

async function load(): Promise<void> {
  loading?.abort();
  const { signal } = (loading = new AbortController());
  const started = Date.now();
  isStale = false;
  try {
    trends = await get<Trends>('v1/summaries/trends', currentFilter(), signal);
  } catch (error) {
    if (signal.aborted) return;
    [trends, isStale] = ['failed', !isRefusal(error)];
  }
  loading = undefined;
  notBefore = Date.now() + pace.pauseAfter(started);
  draw();
}

/** For the search in the address, unless it is the one that is shown. */
export function showTrends(anew: boolean): void {
  const wanted = JSON.stringify(currentFilter());
  if ((wanted === search && !anew) || byId('chart').closest('[hidden]')) return;
  [search, trends] = [wanted, undefined];
  draw();
  void load();
}

/** Called now and then. It asks again after a change, when the last query is long enough ago. */
export function refreshTrends(hasChanged: boolean): void {
  isStale ||= hasChanged;
  if (isStale && !loading && Date.now() >= notBefore && !byId('chart').closest('[hidden]')) void load();
}

onLanguage(draw);
