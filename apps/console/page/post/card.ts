import type { Item } from '../../src/answers.js';
import { button, element, fill, outsideLink } from '../dom.js';
import { changeFilter } from '../filter.js';
import { number, text } from '../language.js';
import { link } from '../navigation.js';
import { badges, postedAt, reach } from './badges.js';
import { rowOf } from './citation.js';
import { earlierTexts } from './revisions.js';
import { trace } from './trace.js';

const MOST_TAGS = 2;

/** The part of a card that changes when a copy of its post arrives. */
export function showCopies(
  node: HTMLElement,
  { copies, copies_truncated: hasMore, fingerprint }: Item,
): void {
  const shown = `${number(copies)}${hasMore ? '+' : ''}`;
  const count = node.querySelector<HTMLElement>('.copies')!;
  Object.assign(count, { hidden: copies < 2, textContent: copies < 2 ? '' : text('copies', shown) });
  const offer = node.querySelector<HTMLElement>('.all-copies');
  if (offer)
    fill(offer, copies > 1 && button('.tag', () => changeFilter({ fingerprint }), text('showCopies', shown)));
  node.dataset.copies = String(copies);
  node.toggleAttribute('data-more-copies', hasMore);
}

/** A post that has only just arrived came before the monitor gave it a story. */
function storyLink(item: Item): HTMLElement {
  const place = element('span');
  const show = (row: Item | null): void => {
    // A card that is drawn again must have the same controls at once, or the focus would move.
    const story = (item.story_id = row?.story_id ?? null);
    fill(place, story ? link('', { story: String(story) }, text('itsStory')) : null);
  };
  if (item.story_id) show(item);
  else rowOf(item).then(show, () => undefined);
  return place;
}

/** One summary in the list, which opens to show its post. */
export function card(item: Item): HTMLDetailsElement {
  const about = element(
    'span.about',
    {},
    postedAt(item),
    item.author && element('span.author', {}, item.author),
    ...item.hashtags.slice(0, MOST_TAGS).map((hashtag) => element('span.topic', {}, `#${hashtag}`)),
    ...badges(item),
    item.method !== 'lccn' && element('span.method', {}, text(item.method)),
    element('span.copies'),
    reach(item),
  );
  const line = item.title
    ? element('span.line', { lang: 'zh' }, item.title)
    : element('span.line.excerpt', { lang: 'zh' }, item.text.slice(0, 140));
  const node = element('details.card', {}, element('summary', {}, line, about));
  const showPost = (): void => {
    node.append(
      trace(item, outsideLink(item.url, text('original')), element('span.all-copies'), storyLink(item)),
    );
    node.querySelector('.traced')!.append(earlierTexts(item));
    showCopies(node, {
      ...item,
      copies: Number(node.dataset.copies),
      copies_truncated: node.hasAttribute('data-more-copies'),
    });
  };
  node.addEventListener('toggle', showPost, { once: true });
  showCopies(node, item);
  return node;
}
