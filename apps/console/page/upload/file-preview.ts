import type { FilePreview } from '../../src/answers.js';
import { type Child, element } from '../dom.js';
import { serverMessage } from '../failure.js';
import { text } from '../language.js';
import { postedAt, reach } from '../post/badges.js';
import { type TextKey, TEXTS } from '../texts/index.js';

const partName = (part: string): string => (`${part}Part` in TEXTS ? text(`${part}Part` as TextKey) : part);

function messages(title: string, lines: string[]): Child {
  const items = lines.map((line) => element('li', {}, serverMessage(line, text('why'))));
  return (
    lines.length > 0 && element('div.messages', {}, element('h4', {}, title), element('ul', {}, ...items))
  );
}

function firstPost(post: FilePreview['first'][number]): HTMLElement {
  const { reposts = null, comments = null, likes = null } = post;
  return element(
    'li',
    {},
    post.headline ? element('b', { lang: 'zh' }, post.headline) : null,
    element('p.clamped', { lang: 'zh' }, post.text),
    element(
      'span.about',
      {},
      postedAt({ posted_at: post.created_at }),
      post.author && element('span.author', {}, post.author),
      element('code', {}, `${post.source}/${post.id}`),
      reach({ reposts, comments, likes }),
    ),
  );
}

/** How a file was read: which column became what, what is amiss, and the first posts. */
export function filePreview(preview: FilePreview): Child[] {
  const { columns, unused, fault, first } = preview;
  const mapping = columns.map(({ part, column }) =>
    element('span.chip', {}, column, ' → ', element('b', {}, partName(part))),
  );
  return [
    fault && element('div.failure', { role: 'alert' }, serverMessage(fault, text('unreadableFile'))),
    columns.length > 0 &&
      element('div', {}, element('h4', {}, text('columns')), element('div.chips', {}, ...mapping)),
    unused.length > 0 && element('p.legend', {}, text('unusedColumns', unused.join(', '))),
    messages(text('rejected', preview.rejected), preview.errors),
    messages(text('warnings'), preview.warnings),
    first.length > 0 &&
      element(
        'div',
        {},
        element('h4', {}, text('firstPosts')),
        element('ol.first-posts', {}, ...first.map(firstPost)),
      ),
  ];
}
