import type { StoryPost } from '../../../../libs/contracts/src/stories.js';
import type { Item } from '../../src/answers.js';
import { get } from '../api.js';
import { type Child, element, fill, keyed, outsideLink, placeholders } from '../dom.js';
import { failure } from '../failure.js';
import { text } from '../language.js';
import { postedAt } from './badges.js';
import { trace } from './trace.js';

export async function rowOf({ source, post_id: id }: StoryPost): Promise<Item | null> {
  const route = `v1/posts/${encodeURIComponent(source)}/${encodeURIComponent(id)}`;
  return (await get<{ summary: Item | null }>(route)).summary;
}

async function showPost(post: StoryPost, place: HTMLElement): Promise<void> {
  try {
    const row = await rowOf(post);
    fill(
      place,
      row
        ? trace(row, outsideLink(post.url, text('original')))
        : element('p.nothing', {}, text('nothingYet')),
    );
  } catch (error) {
    fill(place, failure(error));
  }
}

/** A line of a story, an alert or a brief, which opens to show the post that it comes from. */
export function citation(key: string, post: StoryPost, ...marks: Child[]): HTMLElement {
  const about = element(
    'span.about',
    {},
    postedAt(post),
    post.author && element('span.author', {}, post.author),
    ...marks,
  );
  const line = element('span.line', { lang: 'zh' }, post.title || text('untitled'));
  const place = element('div');
  const node = element('details.card.citation', {}, element('summary', {}, line, about), place);
  node.ontoggle = () => {
    if (!node.open || place.querySelector('.trace, .placeholder')) return;
    fill(place, ...placeholders(1));
    void showPost(post, place);
  };
  return keyed(key, node);
}
