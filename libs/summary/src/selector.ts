import { openEngine } from '#engines';
import { type Keyword, type KeywordScorer, openBertSelector, openTfidf } from '#keywords';
import { selectorFolder } from './models.js';
import type { PreparedPost, Selector, SelectorSettings } from './types.js';

async function openScorer(settings: SelectorSettings): Promise<KeywordScorer | undefined> {
  if (settings.selector === 'tfidf') return openTfidf();
  if (settings.selector !== 'bert') return undefined;
  return openBertSelector(await openEngine(settings), selectorFolder(settings.model), settings.bert);
}

export async function openSelector(settings: SelectorSettings): Promise<Selector> {
  const score = await openScorer(settings);
  return {
    async select(posts) {
      const worded = posts.filter(({ method, lattice }) => method !== 'skipped' && lattice.words.length > 0);
      const scored = score && worded.length > 0 ? await score(worded.map(({ lattice }) => lattice)) : [];
      const keywords = new Map<PreparedPost, Keyword[]>(scored.map((found, post) => [worded[post], found]));
      return posts.map((post) => ({
        ...post,
        selector: settings.selector,
        keywords: keywords.get(post) ?? [],
      }));
    },
  };
}
