import { byId } from './dom.js';
import { Feed } from './feed/feed.js';
import { currentFilter } from './filter.js';
import { onLanguage, text } from './language.js';
import { briefView, showBriefForm } from './monitor/brief.js';
import { storiesView } from './monitor/stories.js';
import { storyView } from './monitor/story.js';
import { watchesView } from './monitor/watches.js';
import { currentParameters, leadTo } from './navigation.js';
import { showTrends } from './overview/trends.js';
import { rescueFocus } from './place.js';
import { showSearch } from './search-form.js';
import { staticView, type View } from './view.js';

const MOST_VISITS = 12;

/** A view as it was left. */
interface Visit {
  view: View;
  scroll: number;
  focused?: HTMLElement;
}

const visits = new Map<string, Visit>();
let current: { visit: Visit; left: AbortController } | undefined;

/** The view that the address names, what else of the address it depends on, and how to make it. */
function wanted(): [name: string, depends: unknown, create: () => View] {
  const { view, story, period, watch, day } = currentParameters();
  const filter = currentFilter();
  if (story) return ['story', story, () => storyView(story)];
  if (view === 'stories') return [view, [filter, period], () => storiesView(filter, period)];
  if (view === 'watches') return [view, null, watchesView];
  if (view === 'brief') return [view, [watch, day], () => briefView(watch, day)];
  if (view === 'import' || view === 'preview' || view === 'overview')
    return [view, null, () => staticView(() => text(`${view}Title`))];
  return ['feed', filter, () => new Feed(filter)];
}

function showHeading(): void {
  const heading = current!.visit.view.heading();
  byId('heading').textContent = heading;
  document.title = `${heading} · 摘要 Zhaiyao`;
}

/** The parts of index.html that belong to a view, and the tabs, which take the search along. */
function showFrame(name: string): void {
  document.body.dataset.view = name;
  for (const part of document.querySelectorAll<HTMLElement>('[data-views]'))
    part.hidden = !part.dataset.views!.split(' ').includes(name);
  const { period } = currentParameters();
  for (const tab of document.querySelectorAll<HTMLAnchorElement>('[data-show]')) {
    const { show } = tab.dataset;
    leadTo(tab, { view: show === 'feed' ? undefined : show, period, ...currentFilter() });
    tab.ariaCurrent = String(show === (name === 'story' ? 'stories' : name));
  }
  showSearch();
  showBriefForm();
}

function leave({ visit, left }: NonNullable<typeof current>): void {
  left.abort();
  visit.scroll = scrollY;
  if (visit.view.root.contains(document.activeElement)) visit.focused = document.activeElement as HTMLElement;
}

function show({ anew = false } = {}): void {
  const hadFocus = document.activeElement !== document.body;
  if (current) leave(current);
  const [name, depends, create] = wanted();
  const key = JSON.stringify([name, depends]);
  const visit = (anew ? undefined : visits.get(key)) ?? { view: create(), scroll: 0 };
  visits.delete(key);
  visits.set(key, visit);
  if (visits.size > MOST_VISITS) visits.delete([...visits.keys()][0]);

  current = { visit, left: new AbortController() };
  showFrame(name);
  showHeading();
  byId('view').replaceChildren(visit.view.root);
  scrollTo(0, visit.scroll);
  if (visit.focused) visit.focused.focus({ preventScroll: true });
  if (hadFocus) rescueFocus();
  void visit.view.run(current.left.signal);
  showTrends(anew);
}

export function startRouter(): void {
  history.scrollRestoration = 'manual';
  addEventListener('popstate', ({ state }) => show((state as { anew: boolean } | null) ?? {}));
  onLanguage(() => {
    for (const { view } of visits.values()) view.redraw();
    showHeading();
  });
  show();
}
