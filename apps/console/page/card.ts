import type { Item } from '../src/answers.js';
import { badges } from './badges.js';
import { button, element } from './dom.js';
import { searchFor } from './filter.js';
import { shownTime, text } from './language.js';
import { trace } from './trace.js';

const MOST_TAGS = 2;

function details(item: Item): HTMLElement {
  const { url, copies, fingerprint } = item;
  return trace(
    item,
    // Any other scheme could run a script.
    url &&
      /^https?:\/\//i.test(url) &&
      element('a', { href: url, target: '_blank', rel: 'noreferrer' }, text('original')),
    copies > 1 && button('.tag', () => searchFor({ fingerprint }), text('showCopies', copies)),
  );
}

/** One summary in the list, which opens to show its post. */
export function card(item: Item): HTMLDetailsElement {
  const about = element(
    'span.about',
    {},
    item.posted_at
      ? element('time', { dateTime: item.posted_at }, shownTime(item.posted_at))
      : element('span', {}, text('undated')),
    item.author && element('span.author', {}, item.author),
    ...item.hashtags.slice(0, MOST_TAGS).map((hashtag) => element('span.topic', {}, `#${hashtag}`)),
    ...badges(item),
    item.method !== 'lccn' && element('span.method', {}, text(item.method)),
    item.copies > 1 && element('span.copies', {}, text('copies', item.copies)),
  );
  const line = item.title
    ? element('span.line', { lang: 'zh' }, item.title)
    : element('span.line.excerpt', { lang: 'zh' }, item.text.slice(0, 140));
  const node = element('details.card', {}, element('summary', {}, line, about));
  node.addEventListener('toggle', () => node.append(details(item)), { once: true });
  return node;
}
