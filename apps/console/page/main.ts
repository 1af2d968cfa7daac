import { address } from './api.js';
import { byId, field } from './dom.js';
import { Feed } from './feed.js';
import { currentFilter, narrowFilter, NOISE, searchFor, setFilter } from './filter.js';
import { beijingTime, switchLanguage, text, translatePage } from './language.js';
import { watchPipeline } from './pipeline.js';
import { setUpPreview } from './preview.js';
import { refreshTrends, showTrends } from './trends.js';

const form = byId<HTMLFormElement>('search');
const noiseSwitch = byId<HTMLInputElement>('no-noise');
const tabs = document.querySelectorAll<HTMLElement>('[data-show]');
let feed: Feed | undefined;
let isPaused = false;
let connection: 'connecting' | 'live' | 'disconnected' = 'connecting';

function showConnection(): void {
  const state = connection === 'live' && isPaused ? 'paused' : connection;
  byId('connection').dataset.state = state;
  byId('connection').textContent = text(state);
  byId('offline').hidden = state !== 'disconnected';
  byId('pause').textContent = text(isPaused ? 'resume' : 'pause');
}

function onConnection(isUp: boolean): void {
  if (isUp && connection === 'disconnected') void refreshTrends();
  connection = isUp ? 'live' : 'disconnected';
  showConnection();
}

function showView(view: string | undefined): void {
  document.body.dataset.view = view;
  for (const tab of tabs) tab.ariaCurrent = String(tab.dataset.show === view);
  scrollTo(0, 0);
}

/** An address may give a time with a zone, or a day alone; the field takes neither. */
function fieldTime(time = ''): string {
  if (/T.*(?:Z|[+-]\d\d:\d\d)$/.test(time) && Date.parse(time)) return beijingTime(time);
  return time.length === 10 ? `${time}T00:00` : time;
}

function showSearch(): void {
  const filter = currentFilter();
  noiseSwitch.checked = NOISE.split(',').every((kind) => filter.exclude_kind?.includes(kind));
  // The switch alone is no search.
  const isNarrowed = Object.keys(filter).length > (filter.exclude_kind === NOISE ? 1 : 0);
  for (const name of ['q', 'hashtag'] as const) field(form, name).value = filter[name] ?? '';
  for (const name of ['from', 'to'] as const) field(form, name).value = fieldTime(filter[name]);
  byId('heading').textContent = text(filter.fingerprint ? 'group' : isNarrowed ? 'found' : 'newest');
  byId('clear').hidden = !isNarrowed;
  byId<HTMLAnchorElement>('export').href = address('v1/summaries/export', filter);
  showView('feed');
  feed?.close();
  feed = new Feed(filter, {
    isPaused: () => isPaused,
    onConnection,
    onArrival: () => void refreshTrends(),
    reload: showSearch,
  });
  showTrends();
}

translatePage();
Object.assign(byId('language'), { textContent: text('otherLanguage'), onclick: switchLanguage });
for (const tab of tabs) tab.onclick = () => showView(tab.dataset.show);
form.onsubmit = (event) => {
  event.preventDefault();
  searchFor(Object.fromEntries(new FormData(form)));
};
noiseSwitch.onchange = () => narrowFilter({ exclude_kind: noiseSwitch.checked ? NOISE : undefined });
byId('clear').onclick = () => setFilter({});
byId('overflow').onclick = showSearch;
byId('pause').onclick = () => {
  isPaused = !isPaused;
  if (!isPaused) feed?.release();
  showConnection();
};
addEventListener('popstate', showSearch);

showConnection();
showSearch();
watchPipeline();
setUpPreview();
