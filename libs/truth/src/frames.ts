import { castsDoubt, type Excerpt } from '#posts';
import type { WholePost } from './line.js';
import { fold } from './text/folding.js';
import { anyOf, DRAFTED, HEARSAY, MAKE_BELIEVE, NEGATION, RUMOURED, SUSPECTED } from './text/lexicon.js';
import { pairsOf } from './text/pairs.js';
import { DENIES } from './ties/rebuttals.js';

const MARKERS = {
  denial: new RegExp(
    `真相来了|一辟|(?:这是|纯属|已经?|官方|消息)?${DENIES.source}(?:信息|消息)?|^(?:这是|太)?假了?(?![一-鿿])|(?:[别勿]|不[用要])再?[传转]了|不[用要]再[传转]|(?<![一-鿿])(?:这是)?(?:P的|摆拍|旧闻|并没有|没有的)`,
  ),
  doubt: new RegExp(
    `${RUMOURED}|${SUSPECTED}|${anyOf('据传 传闻 传言 网曝 据说 听说 [尚暂]?未[经获]?[证核]实 有?待[证核]实 求证 真假未知 不知真假 存疑 真的假的 小道消息')}`,
  ),
  fiction: new RegExp(`${MAKE_BELIEVE}|^假[如设]`),
  hedge: new RegExp(`${DRAFTED}|或将|征求意见稿?|草案`),
};
/** People deny and doubt in more ways than a list of markers holds, so a remark with one of these is quoted whole. */
const DISBELIEF = new RegExp(
  anyOf(`[不太]可[能信] 怎么可能 不[相敢]?信 骗[人子局] 诈骗 从[未没] 忽悠 扯[淡吧] [瞎胡][说扯编] 乱[说写传] 编的 假(?<![放请休度暑寒长婚产病].)(?![期日如]) [无没]有?[此这] 哪有 哪来的
    没有?(?:[发听接收]|看到|影|根据|依据) 根本[就是]?[不没] 压根 并[不没未非] 搞错 错[误的] 误[导人] [写说弄]错 有误 标题党 旧[闻图照] 年前的
    实锤 石锤 坐等 等个?(?:官方|通报|反转|辟谣|后续) 观望 子弹飞 真的[吗么] 真假 确定[吗么？?] 靠谱[吗么] 可疑 怀疑 离谱 不对[吧啊劲] 吹牛 胡诌 [求没]?来源 以官方.{0,4}为准 [没未]有?官宣`),
);
const DOUBTED = new RegExp(`${MARKERS.doubt.source}|${HEARSAY}|${DENIES.source}|疑|或|可能|[？?]`);
/** What a text must have to need no frame of a kind. */
const CARRIED = {
  denial: DENIES,
  doubt: DOUBTED,
  fiction: MARKERS.fiction,
  hedge: new RegExp(`${DOUBTED.source}|${MARKERS.hedge.source}|计划|预计|考虑|有望|将`),
};
/** Markers that stand before their claim. The others follow it. */
const LEADING = /^(?:官方|已经?)?(?:辟谣|否认|造谣|编造|捏造|散布|网传|据传|网曝|据说|听说|疑似|拟|或将)/;
const NEGATED = new RegExp(`${NEGATION}|正常`);
const CONFIRMS = /(?:不是|并非)(?:谣|假)/;
/** 这三条都是谣言 names no claim, however long it is. */
const POINTS_AT_BODY = /(?<![一-鿿])(?:这|以下|下列|下面)/;
/** 假如给你一天假期 invites the reader, and leaves the body true. */
const ASKS_TO_IMAGINE = /^假[如设].*[你您]/;
const LONGEST = 10;
const SHORT_CLAUSES = /(?<![一-鿿\w])[一-鿿\w]{2,14}[？?]?(?![一-鿿\w])/g;
/** A label with no more than this besides its marker names no claim of its own: 微博辟谣. */
const BARE = 4;
const MOST_EXCERPTS = 20;
const REACH = 200;

type Kind = keyof typeof MARKERS;
type Role = 'comment' | 'label';
const KINDS = Object.keys(MARKERS) as Kind[];

/** What a comment, a label or a headline says of the passage's truth. */
export interface Verdict {
  kind: Kind;
  role: Role;
  frame: Excerpt;
  /** The claim that it names. Without one it is of the whole passage. */
  claim?: string;
}

/** The words next to a marker that it is about. */
function claimBeside(text: string, start: number, end: number): string {
  const after = /^[\s：:“"]*([^，。！？：!?:\s]*)/.exec(text.slice(end))![1];
  const clauses = text.slice(0, start).split(/[，。！？：!?:\s|｜]/);
  if (after.length > 1 && (LEADING.test(text.slice(start, end)) || start === 0)) return after;
  // X？官方：不实
  return clauses.reduce((longest, clause) => (clause.length > longest.length ? clause : longest));
}

function verdictsIn(excerpt: Excerpt, role: Role): Verdict[] {
  const characters = [...excerpt.text.slice(0, REACH)];
  const text = fold(characters.join(''));
  const cut = (start: number, end: number): Excerpt => ({
    text: characters.slice(start, end).join(''),
    offsets: excerpt.offsets.slice(start, end),
  });
  const verdicts = KINDS.flatMap((kind): Verdict[] => {
    const found = MARKERS[kind].exec(text);
    if (!found || (kind === 'hedge' && role === 'comment')) return [];
    const end = found.index + found[0].length;
    const start = Math.max(found.index, end - LONGEST);
    const isBare =
      role === 'comment' ||
      (kind === 'fiction' && !ASKS_TO_IMAGINE.test(text)) ||
      POINTS_AT_BODY.test(text) ||
      text.length - found[0].length <= BARE;
    return [
      { kind, role, frame: cut(start, end), claim: isBare ? undefined : claimBeside(text, start, end) },
    ];
  });
  if (verdicts.length > 0 || role === 'label') return verdicts;
  const remark = [...text.matchAll(SHORT_CLAUSES)].find(
    ([clause]) => (DISBELIEF.test(clause) || castsDoubt(clause)) && !CONFIRMS.test(clause),
  );
  return remark ? [{ kind: 'doubt', role, frame: cut(remark.index, remark.index + remark[0].length) }] : [];
}

/** The strongest first. Only those who quote a passage comment on it. */
export function verdictsOn({ passages, labels }: WholePost, passage: number): Verdict[] {
  const { headline } = passages[passage];
  const comments = passages.slice(0, Math.min(passage, MOST_EXCERPTS));
  const tags = [headline, ...comments.map((comment) => comment.headline), ...labels.slice(0, MOST_EXCERPTS)];
  return [
    ...comments.flatMap((comment) => verdictsIn(comment, 'comment')),
    ...tags.flatMap((tag) => (tag ? verdictsIn(tag, 'label') : [])),
  ].sort((a, b) => KINDS.indexOf(a.kind) - KINDS.indexOf(b.kind));
}

/** How a text stands to the denials in its own passage. */
export interface Standing {
  /** The passage rebuts something itself, so some of it is the truth. */
  hasRebuttal: boolean;
  /** The text has some of what the passage rebuts. */
  isRebutted: boolean;
}

/** Sharing a claim's subject is not enough: its predicate comes last. */
function repeats(text: string, claim: string, share: number): boolean {
  const [own, pairs] = [pairsOf(text), [...pairsOf(claim)]];
  const shared = pairs.filter((pair) => own.has(pair)).length;
  const hasPredicate = pairs.slice(-Math.ceil(pairs.length / 2)).some((pair) => own.has(pair));
  return hasPredicate && shared >= share * Math.min(pairs.length, own.size);
}

function applies({ kind, role, frame, claim }: Verdict, text: string, standing: Standing): boolean {
  if (CARRIED[kind].test(text)) return false;
  if (kind !== 'hedge' && standing.hasRebuttal && !standing.isRebutted) return false;
  // A needless 网传 does little harm, but a denial put on the wrong line makes it false.
  const share = kind === 'doubt' ? 0.1 : standing.isRebutted ? 0.25 : 0.45;
  if (claim !== undefined) return repeats(text, claim, share) && (NEGATED.test(claim) || !NEGATED.test(text));
  // Under the tag 辟谣, a negative statement is the correction itself.
  return standing.isRebutted || role === 'comment' || !/辟谣/.test(frame.text) || !/[不没未无非]/.test(text);
}

/** The words that must be printed with a folded text. */
export const frameAmong = (verdicts: Verdict[], text: string, standing: Standing): Excerpt | undefined =>
  verdicts.find((verdict) => applies(verdict, text, standing))?.frame;
