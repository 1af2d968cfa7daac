import type { Page } from '../../src/answers.js';
import { get } from '../api.js';
import { button, element } from '../dom.js';
import { notice } from '../failure.js';
import { changeFilter, type Filter, quoted } from '../filter.js';
import { text } from '../language.js';
import { link } from '../navigation.js';

/** What else a query may have meant: a name as an author, a part of a hashtag as a word, a phrase as its words. */
function readingsOf(query: string): string[] {
  const plain = query.normalize('NFKC');
  const bare = plain.replace(/^(@|author:)|[#"“”]/gi, ' ').trim();
  if (!bare || /[():]|(^| )-/.test(bare)) return [];
  return [`author:${quoted(bare)}`, bare].filter((reading) => reading !== plain);
}

/** Other queries that find something where this filter's finds nothing. */
export async function suggestionsFor(filter: Filter, signal: AbortSignal): Promise<string[]> {
  const readings = readingsOf(filter.query ?? '');
  const pages = await Promise.all(
    readings.map((query) =>
      get<Page>('v1/summaries', { ...filter, query, limit: '1' }, signal).catch(() => undefined),
    ),
  );
  return readings.filter((_, index) => pages[index]?.items.length);
}

export function nothingFound(filter: Filter, suggestions: string[]): HTMLElement {
  if (Object.keys(filter).length === 0)
    return notice(
      text('emptyTitle'),
      text('emptyHint'),
      link('.button', { view: 'import' }, text('importTitle')),
    );
  const offers = suggestions.map((query) =>
    button('', () => changeFilter({ query }), text('searchInstead'), ' ', element('b', {}, query)),
  );
  return notice(text('noMatchTitle'), text('noMatchHint'), ...offers);
}
