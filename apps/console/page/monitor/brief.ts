import type { Brief, BriefStory, WatchList } from '../../../../libs/contracts/src/watches.js';
import { address, get, type Parameters } from '../api.js';
import { byId, type Child, element, field, keyed } from '../dom.js';
import { notice } from '../failure.js';
import { currentFilter } from '../filter.js';
import { beijingTime, currentLanguage, roughly, shownPeriod, text } from '../language.js';
import { currentParameters, go, link } from '../navigation.js';
import { badges } from '../post/badges.js';
import { citation } from '../post/citation.js';
import { LoadedView, type View } from '../view.js';
import { counts, deniedBadge } from './story-parts.js';

const form = byId<HTMLFormElement>('brief-form');
const watchMenu = byId<HTMLSelectElement>('brief-watch');

function entry(story: BriefStory): HTMLElement {
  const id = String(story.story_id);
  const others = story.more.map((post, index) => citation(`${id} ${index}`, post));
  const foot = element(
    'p.about',
    {},
    counts(story),
    story.reach > 0 && element('span', {}, text('reach', roughly(story.reach))),
    deniedBadge(story.denied),
    ...badges(story),
    keyed(`${id} story`, link('', { story: id }, text('itsStory'))),
  );
  return element('li', {}, citation(id, story), foot, element('div.others', {}, ...others));
}

function draw(brief: Brief): Child[] {
  const { watch, from, to } = brief;
  const download = (format: string, words: string): HTMLElement => {
    const href = address('v1/brief', {
      watch: watch ?? undefined,
      from,
      to,
      format,
      language: currentLanguage(),
    });
    return keyed(
      format,
      element('a.button', { href, download: `brief-${beijingTime(from).slice(0, 10)}.${format}` }, words),
    );
  };
  const head = element(
    'header',
    {},
    element('h3', {}, watch ?? text('allPostsBrief')),
    element(
      'p.about',
      {},
      element('span.period', {}, shownPeriod(from, to)),
      element('span', {}, text(brief.truncated ? 'briefNewest' : 'briefCounts', brief.posts, brief.stories)),
    ),
    element('div.actions', {}, download('md', 'Markdown'), download('html', 'HTML')),
  );
  const body =
    brief.items.length > 0
      ? element('ol', {}, ...brief.items.map(entry))
      : notice(text('noStories'), text('emptyBriefHint'));
  return [element('article.panel.posts.brief', {}, head, body)];
}

function offerWatches(names: string[]): void {
  const { watch = '' } = currentParameters();
  const wanted = ['', ...new Set([...names, watch].filter(Boolean))];
  if (wanted.join('\n') !== [...watchMenu.options].map(({ value }) => value).join('\n'))
    watchMenu.replaceChildren(watchMenu.options[0], ...wanted.slice(1).map((name) => new Option(name, name)));
  watchMenu.value = watch;
}

/** The brief of a day in Beijing, or of the last 24 hours. */
export function briefView(watch?: string, day?: string): View {
  const start = Date.parse(`${day}T00:00+08:00`);
  const period: Parameters = { from: day, to: start ? beijingTime(start + 86_400_000) : undefined };
  async function load(signal: AbortSignal): Promise<Brief> {
    const { items } = await get<WatchList>('v1/watches', {}, signal);
    offerWatches(items.map(({ name }) => name));
    return get('v1/brief', { watch, ...period }, signal);
  }
  return new LoadedView({ heading: () => text('briefTitle'), load, draw, refreshMs: 60_000 });
}

export function showBriefForm(): void {
  const { day = '' } = currentParameters();
  // Setting it again would interrupt a date that is being typed.
  if (field(form, 'day').value !== day) field(form, 'day').value = day;
  offerWatches([...watchMenu.options].map(({ value }) => value));
}

export function setUpBriefForm(): void {
  form.onchange = () => {
    if (form.checkValidity())
      go(
        { view: 'brief', watch: watchMenu.value, day: field(form, 'day').value, ...currentFilter() },
        { anew: true },
      );
  };
  form.onsubmit = (event) => event.preventDefault();
}
