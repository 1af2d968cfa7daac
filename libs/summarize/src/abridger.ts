import {
  findNews,
  keywordsOf,
  likeliestOf,
  MAX_LINE_LENGTH,
  type PlacedWindow,
  Proposer,
  type JudgedLine,
  rankLines,
  type Reading,
  type SegmentedPost,
  windowsOf,
} from '#selector';
import type { Engine } from '#tensor';
import { Guards, isStub, type Line, textOf } from '#truth';
import { selectorFolder } from './models.js';
import { framed, stretchPieces } from './pieces.js';
import { hasEnoughChinese } from './prepare-post.js';
import type { PreparedPost, ProposedLine, SelectedPost } from './types.js';

export type Abridgement = Pick<SelectedPost, 'keywords' | 'kind' | 'tone' | 'lines'> &
  Partial<Pick<SelectedPost, 'method' | 'lattice' | 'offsets' | 'cut'>>;

/** The summarizer's vote cannot lift a line that trails the best by more than `margin`. */
const PROPOSED = { lines: 3, margin: 1.5 };
/** BERT takes ten times the small network's time, so it is asked only where the judge trusts that one's line less. */
const SURE = 0.8;
/** A post may list dozens of tags that are not about it. */
const HINTING_HASHTAGS = 3;

const hintOf = ({ title, headline, hashtags }: PreparedPost): string =>
  title ?? [headline ?? '', ...hashtags.slice(0, HINTING_HASHTAGS)].join(' ').trim();

const labelsOf = (reading: Reading): Abridgement => ({
  keywords: keywordsOf(reading),
  kind: likeliestOf(reading.kind),
  tone: likeliestOf(reading.tone),
});

function linesOf(
  whole: SegmentedPost,
  window: PlacedWindow,
  guards: Guards,
  ranked: JudgedLine[],
): Partial<Abridgement> {
  const { text, offsets } = whole.passages[window.passage];
  const characters = [...text];
  const propose = (line: Line, score: number): ProposedLine => ({
    text: textOf(line, characters),
    pieces: framed(stretchPieces(line, characters, offsets), guards.frameFor(line)),
    score: Number(score.toFixed(3)),
  });
  const cut = window.end - window.start < characters.length;
  const tells = (line: Line): boolean => !isStub(textOf(line, characters));
  if (ranked.length > 0) {
    const close = ranked
      .slice(0, PROPOSED.lines)
      .filter(({ score }) => score >= ranked[0].score - PROPOSED.margin);
    const lines = close.map(({ line, score }) => propose(line, score));
    return { lines, cut, lattice: window.lattice, offsets: offsets.slice(window.start, window.end) };
  }
  // Every sound line needs words from beyond the window, so the summarizer is given that line to read.
  const own = guards.soundClauses(window.start, window.end, MAX_LINE_LENGTH);
  const later = guards.soundClauses(window.end, characters.length, MAX_LINE_LENGTH);
  const line = own.find(tells) ?? later.find((one) => tells(one) && !guards.breach(one)) ?? own[0];
  const places = line.flatMap(({ start, end }) => Array.from({ length: end - start }, (_, at) => start + at));
  const lattice = { text: places.map((at) => characters[at]).join(''), words: [] };
  return { lines: [propose(line, 0)], cut: true, lattice, offsets: places.map((at) => offsets[at]) };
}

/** The selector of a model that abridges. The small network finds the window, which BERT may then read again. */
export async function openAbridger(
  engine: Engine,
  model: string,
  settings: { withBert: boolean; bert?: string },
): Promise<(post: PreparedPost & { whole: SegmentedPost }) => Promise<Abridgement>> {
  const small = await Proposer.open(engine, selectorFolder(model, 'small'));
  const bert =
    settings.withBert && (await Proposer.open(engine, selectorFolder(model, 'bert'), settings.bert));

  return async (post) => {
    const { method, lattice, tagged, whole } = post;
    const hint = hintOf(post);
    if (tagged) return labelsOf(await (bert || small).read({ lattice, tagged, hint }));
    const windows = windowsOf(whole, hint);
    if (method === 'verbatim') return labelsOf(await (bert || small).read(windows[0]));
    // A post that opens in another language may go on in Chinese.
    const chinese = windows.filter((window) => hasEnoughChinese(window.lattice.text));
    if (chinese.length === 0) return { keywords: [] };
    const [window, first] = await findNews(small, chinese);
    const guards = new Guards(whole, window.passage);
    const characters = [...whole.passages[window.passage].text];
    const rank = async (reading: Reading): Promise<JudgedLine[]> =>
      (await rankLines(reading, window, guards)).filter(({ line }) => !isStub(textOf(line, characters)));
    let [reading, ranked] = [first, await rank(first)];
    if (bert && (ranked[0]?.good ?? 0) < SURE) {
      reading = await bert.read(window);
      ranked = await rank(reading);
    }
    return { method: 'lccn', ...labelsOf(reading), ...linesOf(whole, window, guards, ranked) };
  };
}
