import type { Item, Revisions } from '../../src/answers.js';
import { get } from '../api.js';
import { element, fill } from '../dom.js';
import { shownTime, text } from '../language.js';

/** Stays empty unless the post has been revised. */
export function earlierTexts({ source, post_id: id, text: shown }: Item): HTMLElement {
  const root = element('div.revisions');
  const show = (revisions: Revisions): void => {
    // A text counts as earlier once the next is accepted, which is before that one's summary can be shown.
    const items = revisions.items.filter((revision) => revision.text !== shown);
    const texts = items.flatMap((revision) => [
      element('p.legend', {}, text('acceptedAt', shownTime(revision.accepted_at))),
      element('blockquote', { lang: 'zh' }, revision.text),
    ]);
    if (items.length > 0)
      fill(root, element('details', {}, element('summary', {}, text('revisions', items.length)), ...texts));
  };
  get<Revisions>('v1/summaries/revisions', { source, id }).then(show, () =>
    fill(root, element('p.legend', {}, text('noRevisions'))),
  );
  return root;
}
