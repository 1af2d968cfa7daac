import type { RankedStory, StoryPage } from '../../../../libs/contracts/src/stories.js';
import { get, serverNow } from '../api.js';
import { button, type Child, element, keyed } from '../dom.js';
import { notice } from '../failure.js';
import { type Filter, isSearch } from '../filter.js';
import { shownPeriod, text } from '../language.js';
import { go, link } from '../navigation.js';
import { badges, reach } from '../post/badges.js';
import { LoadedView, type View } from '../view.js';
import { counts, deniedBadge, toneBar } from './story-parts.js';

const DAYS = { day: 1, week: 7, month: 30, all: undefined };
type Period = keyof typeof DAYS;
const PAGE = 20;
const MOST_STORIES = 200;
const READING_FROM_PIXELS = 400;

function row(story: RankedStory): HTMLElement {
  const { matched } = story;
  const about = element(
    'span.about',
    {},
    counts(matched),
    matched.posts < story.posts && element('span', {}, text('ofPosts', story.posts)),
    matched.new_authors > 1 &&
      element('span.copies', { title: text('growthNote') }, text('growth', matched.new_authors)),
    deniedBadge(story.denied),
    ...badges({ kind: story.kind }),
    toneBar(story.tones),
    element('span.period', {}, shownPeriod(story.first_posted_at, story.last_posted_at)),
    reach(story),
  );
  const title = element('span.line', { lang: 'zh' }, story.title || text('untitled'));
  return element('li', {}, keyed(story.story_id, link('', { story: String(story.story_id) }, title, about)));
}

function periods(filter: Filter, shown: Period): HTMLElement {
  const choices = (Object.keys(DAYS) as Period[]).map((period) => {
    const choice = button(
      '',
      () => go({ view: 'stories', period, ...filter }, { anew: true }),
      text(`${period}Period`),
    );
    choice.ariaPressed = String(period === shown);
    return keyed(period, choice);
  });
  return element('div.segments', { role: 'group', ariaLabel: text('period') }, ...choices);
}

/** The stories of a search, ranked. With no period chosen, those of the last day, or else of all time. */
export function storiesView(filter: Filter, chosen?: string): View {
  const hasOwnTimes = Boolean(filter.from ?? filter.to);
  let limit = PAGE;

  async function ranked(period: Period, signal: AbortSignal): Promise<StoryPage & { period: Period }> {
    const days = DAYS[period];
    const from = days ? new Date(serverNow() - days * 86_400_000).toISOString() : filter.from;
    return {
      ...(await get<StoryPage>('v1/stories', { ...filter, from, limit: String(limit) }, signal)),
      period,
    };
  }

  async function load(signal: AbortSignal): ReturnType<typeof ranked> {
    if (hasOwnTimes) return ranked('all', signal);
    if (chosen && Object.hasOwn(DAYS, chosen)) return ranked(chosen as Period, signal);
    const lastDay = await ranked('day', signal);
    return lastDay.total > 0 ? lastDay : ranked('all', signal);
  }

  function showMore(): void {
    limit = Math.min(MOST_STORIES, limit + PAGE);
    void view.reload();
  }

  function draw({ items, total, truncated, period }: Awaited<ReturnType<typeof ranked>>): Child[] {
    const empty = notice(
      text('noStories'),
      text(isSearch(filter) || period !== 'all' ? 'noMatchHint' : 'noStoriesHint'),
    );
    return [
      element(
        'div.list-head',
        {},
        !hasOwnTimes && periods(filter, period),
        element('small', {}, text(truncated ? 'newestStories' : 'storyCount', total)),
      ),
      element('div.panel.posts', {}, items.length > 0 ? element('ol.stories', {}, ...items.map(row)) : empty),
      items.length < Math.min(total, MOST_STORIES) &&
        keyed('more', button('.more', showMore, text('moreStories'))),
    ];
  }

  const view: LoadedView<Awaited<ReturnType<typeof ranked>>> = new LoadedView({
    heading: () => text('storiesTitle'),
    load,
    draw,
    refreshMs: 5000,
    isBeingRead: () => scrollY > READING_FROM_PIXELS,
  });
  return view;
}
