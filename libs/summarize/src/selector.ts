import { openEngine } from '#tensor';
import { type Keyword, type KeywordScorer, openBertSelector, openTfidf } from '#selector';
import { openSegmenters, type Segmenter } from '#lattice';
import { openAbridger } from './abridger.js';
import { describeModel, selectorFolder } from './models.js';
import { preparePost } from './prepare-post.js';
import type {
  ModelDescription,
  PreparedPost,
  SelectedPost,
  Selector,
  SelectorName,
  SelectorSettings,
  WithText,
} from './types.js';

type Select = Selector['select'];

/** Only the selector reads these. */
function selected(post: WithText<PreparedPost>, selector: SelectorName): SelectedPost {
  const { method, headline, title, hashtags, fingerprint, lattice, offsets, segmenters, frame, cut } = post;
  return {
    method,
    headline,
    title,
    hashtags,
    fingerprint,
    lattice,
    offsets,
    segmenters,
    frame,
    cut,
    selector,
    keywords: [],
  };
}

async function withKeywords(posts: SelectedPost[], score?: KeywordScorer): Promise<SelectedPost[]> {
  const worded = posts.filter(({ method, lattice }) => method !== 'skipped' && lattice.words.length > 0);
  const scored = score && worded.length > 0 ? await score(worded.map(({ lattice }) => lattice)) : [];
  const keywords = new Map<SelectedPost, Keyword[]>(scored.map((found, post) => [worded[post], found]));
  return posts.map((post) => ({ ...post, keywords: keywords.get(post) ?? [] }));
}

async function openForFreeWriting(
  { folder }: ModelDescription,
  selector: SelectorName,
  settings: SelectorSettings,
): Promise<Select> {
  if (selector === 'small')
    throw new Error(`--selector small needs a model that abridges, and ${folder} writes freely`);
  let score: KeywordScorer | undefined;
  if (selector === 'tfidf') score = await openTfidf();
  if (selector === 'bert')
    score = await openBertSelector(
      await openEngine(settings),
      selectorFolder(folder, 'selector'),
      settings.bert,
    );
  return (posts) =>
    withKeywords(
      posts.map((post) => selected(post, selector)),
      score,
    );
}

/** Under `encoder`, `tfidf` and `none` the small selector still proposes the lines, and only the keywords are theirs. */
async function openForAbridging(
  model: ModelDescription,
  selector: SelectorName,
  settings: SelectorSettings,
): Promise<Select> {
  const abridge = await openAbridger(await openEngine(settings), model.folder, {
    withBert: selector === 'bert',
    bert: settings.bert,
  });
  const score = selector === 'tfidf' ? await openTfidf() : undefined;
  let segmenters: Promise<Segmenter[]> | undefined;
  return async (posts) => {
    const results: SelectedPost[] = [];
    for (const given of posts) {
      // A message of the first release has only the start of its post, and the guards need all of it.
      const post = given.whole
        ? given
        : { ...given, ...preparePost(given.post, await (segmenters ??= openSegmenters())) };
      const abridgement = await abridge({ ...post, whole: post.whole! });
      results.push({ ...selected(post, selector), ...abridgement, proposer: model.proposers![selector] });
    }
    return selector === 'small' || selector === 'bert' ? results : withKeywords(results, score);
  };
}

export async function openSelector(settings: SelectorSettings): Promise<Selector> {
  const model = await describeModel(settings.model);
  const open = model.proposers ? openForAbridging : openForFreeWriting;
  return { select: await open(model, settings.selector ?? model.defaultSelector, settings) };
}
