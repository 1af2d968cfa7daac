import { openEngine } from '#engines';
import { topKeywords } from '#keywords';
import { averageLogProbability, type EncodedPost, readModel, type SearchedPost, Searcher } from '#lccn';
import { describeModel } from './models.js';
import { copiedPieces, piecesOf } from './pieces.js';
import type { SelectedPost, Summarizer, SummarizerSettings, Summary } from './types.js';

function keywordsOf(post: SelectedPost, encoded?: EncodedPost): string[] {
  const fromEncoder = post.selector === 'encoder' && encoded;
  const keywords = fromEncoder
    ? topKeywords(encoded.tokens, (_, token) => encoded.keywordScores[token])
    : post.keywords;
  return keywords.map(({ word }) => word);
}

/** The window with a break wherever cleaning took something out, so that 15[心]2024 does not pass for one number. */
function withSeams({ lattice, offsets }: SelectedPost): string {
  return Array.from(lattice.text, (character, at) =>
    offsets[at] > offsets[at - 1] + 1 ? `\n${character}` : character,
  ).join('');
}

export async function openSummarizer(settings: SummarizerSettings): Promise<Summarizer> {
  const { folder, version, segmenters } = await describeModel(settings.model);
  const model = await readModel(folder);
  const { config } = model;
  const search = { ...config.search, beam: settings.beam ?? config.search.beam, ...settings.search };
  const searcher = await Searcher.open(await openEngine(settings), model, search);
  const masks = ({ selector }: SelectedPost): boolean =>
    selector !== 'none' && (settings.mask ?? config.maskedBy.includes(selector));

  const summaryOf = (post: SelectedPost, searched?: SearchedPost): Summary => {
    const chosen = searched?.hypotheses[0];
    const text = post.method === 'verbatim' ? post.lattice.text : '';
    return {
      summary: chosen?.text ?? text,
      title: post.headline ?? chosen?.text ?? text,
      kind: null,
      tone: null,
      cut: false,
      // The rules can leave nothing to write for a post that is mostly symbols.
      method: post.method === 'lccn' && !chosen ? 'skipped' : post.method,
      pieces: chosen
        ? piecesOf(chosen.path, searched.tokens, post.offsets)
        : copiedPieces(text, post.offsets),
      keywords: keywordsOf(post, searched),
      score: chosen ? Number(averageLogProbability(chosen).toFixed(3)) : null,
      modelVersion: version,
      selector: post.selector,
      search: { ...searcher.settings, masked: masks(post) },
    };
  };

  return {
    modelVersion: version,
    segmenters,
    async summarize(posts) {
      const read = posts.filter(
        ({ method, selector }) => method === 'lccn' || (method === 'verbatim' && selector === 'encoder'),
      );
      const searched = await searcher.search(
        read.map((post) => ({
          lattice: post.lattice,
          evidence: withSeams(post),
          encodeOnly: post.method !== 'lccn',
          copyableWords: (encoded) => (masks(post) ? new Set(keywordsOf(post, encoded)) : undefined),
        })),
      );
      return posts.map((post) => summaryOf(post, searched[read.indexOf(post)]));
    },
  };
}
