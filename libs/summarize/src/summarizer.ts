import { openEngine } from '#tensor';
import { topKeywords } from '#selector';
import {
  averageLogProbability,
  type EncodedPost,
  type Hypothesis,
  ProposalSearcher,
  readModel,
  type SearchedPost,
  Searcher,
} from '#lccn';
import { leadOf } from './lead.js';
import { describeModel, selectorUsed } from './models.js';
import { copiedPieces, framed, piecesOf } from './pieces.js';
import { openSelector } from './selector.js';
import type {
  Piece,
  ProposedLine,
  SelectedPost,
  Selector,
  Summarizer,
  SummarizerSettings,
  Summary,
  WithText,
} from './types.js';

interface Written {
  pieces: Piece[];
  logProbability?: number;
}

/** For each character of a proposed line that the network gives no chance at all. */
const LEAST_LOG_PROBABILITY = -10;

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

/** The proposed line with the best sum of the selector's score and the network's vote. */
function elect(lines: ProposedLine[], hypotheses: Hypothesis[], vote: number): Written {
  const ballots = lines.map(({ text, pieces, score }) => {
    const hypothesis = hypotheses.find((written) => written.text === text);
    const logProbability = hypothesis ? averageLogProbability(hypothesis) : LEAST_LOG_PROBABILITY;
    return { pieces, logProbability, total: score + vote * logProbability };
  });
  return ballots.reduce((best, ballot) => (ballot.total > best.total ? ballot : best));
}

function writtenFreely(
  { offsets, frame }: SelectedPost,
  { hypotheses: [best], tokens }: SearchedPost,
): Written {
  // The rules can leave nothing to write for a post that is mostly symbols.
  if (!best) return { pieces: [] };
  return {
    pieces: framed(piecesOf(best.path, tokens, offsets), frame),
    logProbability: averageLogProbability(best),
  };
}

export async function openSummarizer(settings: SummarizerSettings): Promise<Summarizer> {
  const description = await describeModel(settings.model);
  const model = await readModel(description.folder);
  const { config } = model;
  const search = { ...config.search, beam: settings.beam ?? config.search.beam, ...settings.search };
  const searcher = await (description.proposers ? ProposalSearcher : Searcher).open(
    await openEngine(settings),
    model,
    search,
  );
  const masks = ({ selector }: SelectedPost): boolean =>
    !description.proposers && selector !== 'none' && (settings.mask ?? config.maskedBy.includes(selector));
  let ownSelector: Promise<Selector> | undefined;

  /** A post may have been selected for another model: in a replay, or before an upgrade. */
  async function forThisModel(post: WithText<SelectedPost>): Promise<SelectedPost> {
    const { proposers } = description;
    if (!proposers)
      return { ...post, selector: selectorUsed(description, post), lines: undefined, kind: null, tone: null };
    if (proposers[post.selector] === post.proposer)
      return { ...post, lines: post.lines?.slice(0, search.beam) };
    ownSelector ??= openSelector({ ...settings, selector: undefined });
    const [selected] = await (await ownSelector).select([post]);
    return forThisModel({ ...selected, post: post.post });
  }

  function write(post: SelectedPost, searched: SearchedPost): Written {
    if (post.method === 'verbatim')
      return { pieces: framed(copiedPieces(post.lattice.text, post.offsets), post.frame) };
    if (post.method === 'skipped') return { pieces: [] };
    return post.lines
      ? elect(post.lines, searched.hypotheses, search.vote ?? 0)
      : writtenFreely(post, searched);
  }

  function summaryOf(post: SelectedPost, searched: SearchedPost): Summary {
    const { pieces, logProbability } = write(post, searched);
    const summary = pieces.map(({ text }) => text).join('');
    return {
      summary,
      title: post.title ?? summary,
      kind: post.kind ?? null,
      tone: post.tone ?? null,
      cut: post.cut ?? null,
      method: summary ? post.method : 'skipped',
      pieces,
      keywords: keywordsOf(post, searched),
      score: logProbability === undefined ? null : Number(logProbability.toFixed(3)),
      modelVersion: description.versions[post.selector],
      selector: post.selector,
      search: { ...searcher.settings, masked: masks(post) },
    };
  }

  return {
    model: description,
    async summarize(given) {
      const posts: SelectedPost[] = [];
      for (const post of given) posts.push(await forThisModel(post));
      const read = posts.filter(
        ({ method, selector }) => method === 'lccn' || (method === 'verbatim' && selector === 'encoder'),
      );
      const searched = await searcher.search(
        read.map((post) => ({
          lattice: leadOf(post),
          evidence: withSeams(post),
          proposals: post.lines?.map(({ text }) => text),
          encodeOnly: post.method !== 'lccn',
          copyableWords: (encoded: EncodedPost) =>
            masks(post) ? new Set(keywordsOf(post, encoded)) : undefined,
        })),
      );
      return posts.map((post) => summaryOf(post, searched[read.indexOf(post)]));
    },
  };
}
