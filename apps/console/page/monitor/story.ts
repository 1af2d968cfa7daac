import type { StoryDetail } from '../../../../libs/contracts/src/stories.js';
import { get } from '../api.js';
import { type Child, element, keyed } from '../dom.js';
import { beijingTime, shownPeriod, text } from '../language.js';
import { go, link } from '../navigation.js';
import { barChart, type Bucket, bucketsOf } from '../overview/bars.js';
import { badges, reach } from '../post/badges.js';
import { citation } from '../post/citation.js';
import { LoadedView, type View } from '../view.js';
import { counts, deniedBadge, toneBar, toneWords } from './story-parts.js';

const SVG = 'http://www.w3.org/2000/svg';

/** The distinct authors so far, as a line over the bars. */
function authorsLine({ curve }: StoryDetail, buckets: Bucket[]): SVGElement {
  const most = Math.max(...curve.map(({ authors }) => authors), 1);
  const points = buckets.map(({ to }, index) => {
    const authors = curve.findLast(({ start }) => Date.parse(start) < to)?.authors ?? 0;
    return `${index + 0.5},${1 - authors / most}`;
  });
  const [picture, line] = ['svg', 'polyline'].map((tag) => document.createElementNS(SVG, tag));
  picture.setAttribute('viewBox', `0 0 ${buckets.length} 1`);
  picture.setAttribute('preserveAspectRatio', 'none');
  line.setAttribute('points', points.join(' '));
  picture.append(line);
  return picture;
}

function curve(story: StoryDetail): HTMLElement {
  const buckets = bucketsOf(story.curve, story.bucket_seconds);
  const showPosts = ({ from, to }: Bucket): void =>
    go({ story_id: String(story.story_id), from: beijingTime(from), to: beijingTime(to) });
  return element(
    'div.curve',
    {},
    ...barChart(buckets, showPosts, authorsLine(story, buckets)),
    element(
      'p.legend',
      {},
      element('span.key-posts', {}, text('curvePosts')),
      element('span.key-authors', {}, text('curveAuthors', story.authors)),
    ),
  );
}

function draw(story: StoryDetail): Child[] {
  const head = element(
    'section.panel.story',
    {},
    element('h3', { lang: 'zh' }, story.title || text('untitled')),
    element(
      'p.about',
      {},
      counts(story),
      deniedBadge(story.denied),
      ...badges({ kind: story.kind }),
      element('span.period', {}, shownPeriod(story.first_posted_at, story.last_posted_at)),
      reach(story),
    ),
    element('p.about', {}, toneBar(story.tones), toneWords(story.tones)),
    story.posts > 1 && curve(story),
    keyed('posts', link('', { story_id: String(story.story_id) }, text('allPosts', story.posts))),
  );
  const events = story.timeline.map((event) =>
    element(
      `li.${event.event}`,
      {},
      citation(
        JSON.stringify([event.source, event.post_id]),
        event,
        element(`span.badge.${event.event}`, {}, text(`${event.event}Event`)),
        event.repeats > 0 && element('span', {}, text('repeats', event.repeats)),
      ),
    ),
  );
  return [
    head,
    element('h2.section', {}, text('timeline')),
    element('ol.panel.posts.timeline', {}, ...events),
  ];
}

export const storyView = (id: string): View =>
  new LoadedView<StoryDetail>({
    heading: () => text('storyTitle'),
    load: (signal) => get(`v1/stories/${encodeURIComponent(id)}`, {}, signal),
    draw,
    refreshMs: 5000,
  });
