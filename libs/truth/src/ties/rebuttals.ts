import { anyOf, DENIAL, NEGATION, NOT_NEGATED, SPEECH_VERB } from '../text/lexicon.js';
import { pairsOf, sharedPairs } from '../text/pairs.js';
import type { Phrase, Prose } from '../text/prose.js';
import { countBefore, type Span, span } from '../text/span.js';
import { type Claim, claimsOf, reportAfter } from './hearsay.js';
import { REACH } from './tie.js';

export const DENIES = new RegExp(NOT_NEGATED + DENIAL);
const DENIALS = new RegExp(DENIES, 'g');
const RESPONSES =
  /回应|核实|核查|经查|调查[发后，]|查证|求证|澄清|声明|事实上|实际上|实为|实则|其实|真相|原来|然而|(?<![一-鿿])但/g;
const CONTRADICTS = new RegExp(
  `(?!未回|未提供|未透露|未说明|未给出|未予|未作|未对|不予|不便|无人接|无法)${NEGATION}|正常|照常|如常|仍在|依然|安然|健在|完好|只是|仅是`,
);
const CORRECTS = /^(?:事实上|实际上|实为|实则|其实|真相|原来|澄清)$/;
export const REPLIES = new RegExp(`回应|声明|核实|求证|${CORRECTS.source}`);
const REVERSALS = new RegExp(
  `${anyOf('但 然而 不过 随后 后来 随即 很快 最终 二审 再审 现已 (?<![一-鿿])后')}[^。，]{0,16}?` +
    anyOf('改判 撤回 撤销 收回 叫停 取消 推翻 作废 反悔 改口 驳回 否决 更正 修正为 推迟 终止') +
    '|(?:成绩|资格|进球|冠军|结果)(?:随后)?被(?:取消|判无效|剥夺|吹掉)|(?:撤[回销]|收回|废止)(?=[该此这了原]|[^。，]{0,6}(?:罚|决定|通知|规定))|更正|改判|订正|撤销原判|发回重审',
  'g',
);
const CORRECTIONS =
  /(?:检测|鉴定|化验|核[实查]|查看|一查|查明)[^。]{0,14}?(?:只是|仅是|不过是|实为|其实是?|根本不是|并不是)|才(?:知道|发现|得知)[^。，]{0,6}?是(?=[^。，]{0,4}[仿赝假])/g;
/** The clause that a denial stands in may name who denies, and what: 网易辟谣…, …的说法不实. */
const DENIES_WHAT_FOLLOWS = /^(?:否认|辟谣|造谣|谣传|误传|编造|捏造|杜撰|散布|不要[相轻]信|[别勿]轻?信)/;
const ANAPHORIC =
  /[该此这]|上述|以上|相关|消息|信息|说法|内容|视频|图片|照片|报道|通知|传[言闻]|回应|表示|[称说]|核[实查]|证实|确认/;
/** With these the claim was stated first, as if it were a fact, and only then called a claim. */
const POINTS_BACK =
  /[。！!，][^。，]{0,12}(?:以上[为是系]|(?:这样.{0,3}的|这[一条则段个篇张些种类][^。，]{0,12}?|此)(?:说法|消息|传[言闻]|内容|视频|海报|通知|文章|帖子|截图))/;
const BACK_POINTERS = new RegExp(POINTS_BACK, 'g');
/** What is faked is evidence, so the story that rests on it falls too. */
const FAKED =
  /摆拍|编(?:出来)?的|假警|恶作剧|作秀|炒作|闹剧|误会|伪造|合成|P图|自导自演|虚惊|反转|被盗|无中生有|子虚乌有|[发出说提做]过|出台/;
const REPORTED =
  /(?:针对|对于|关于|有关)[^。]{4,60}?(?:说法|消息|传闻|传言|报道|视频|信息|一事|言论)|(?<=[“「])[^“”]{4,60}[”」]的?(?:说法|消息|传闻|传言|视频|信息|截图|帖子|文章|图片|通知)|(?<=一[则段条张篇份])[^。，]{4,40}?的(?:消息|视频|信息|截图|帖子|文章|图片|通知)/g;
const STATEMENTS = new RegExp(`${SPEECH_VERB}|显示|发现|通报|公告|证实|查明`, 'g');
const ACCOUNTS = /(?<![名简昵职俗统堪对号人誉])称(?![号为作之赞呼重霸得])/g;
/** A reply that points back at the claim without repeating it. */
const DISMISSES =
  /上述|此[事类]|该(?:情况|问题|现象|行为)|这[样种一回]|所[谓说称述]|正常|照常|仍在|从未|从没|(?:未|没有)发[现生]|不存在|并[未没无非不]/;

export interface Rebuttal {
  /** What is denied or overturned. */
  claim: Span;
  marker: Phrase;
  isDenial: boolean;
}

/** The claims that start before a position and within reach of it, from a list in the passage's order. */
function claimsBefore(claims: Span[], position: number): Span[] {
  const count = countBefore(claims, position);
  return claims.slice(Math.max(0, count - 4), count).filter(({ start }) => start > position - REACH);
}

/** Where nothing is marked as a claim, a denial is of all that went before it. */
function deniedBy(prose: Prose, marker: Phrase, claims: Span[]): Span[] {
  const clause = prose.clauseAt(marker.start);
  const previous = prose.clauseAt(clause.start - 1);
  const namesDenier =
    clause.index > 0 && /(?:称|表示|回应|说|通报|核实|核查|声明)$/.test(previous.text.slice(-2));
  const voice = namesDenier ? previous.start : clause.start;
  const marked = claimsBefore(claims, marker.start).map(({ start, end }) =>
    span(
      start,
      Math.min(marker.start, start < voice ? Math.max(end, sentenceEnd(prose, start, voice)) : end),
    ),
  );
  if (DENIES_WHAT_FOLLOWS.test(marker.text) && clause.end - marker.end > 3)
    return [...marked, span(marker.end, clause.end)];
  if (/^(?:谣言|传言|误区)[一二三四五\d]?[：:]/.test(prose.after(marker.start, 4)))
    return [span(marker.end, prose.clauseAt(clause.end + 1).sentence.end)];
  const own = marker.start - clause.start > 6 && !DENIES_WHAT_FOLLOWS.test(marker.text);
  const subject = own ? [span(clause.start, marker.start)] : [];
  const isOfOwnSubject = own && !ANAPHORIC.test(prose.text.slice(clause.start, marker.start).slice(-40));
  const pointsBack =
    POINTS_BACK.test(prose.before(clause.end, REACH)) || (marked.length === 0 && FAKED.test(marker.text));
  if (!pointsBack && (marked.length > 0 || isOfOwnSubject)) return [...marked, ...subject];
  return [span(Math.max(0, marker.start - REACH), voice), ...marked, ...subject];
}

const sentenceEnd = (prose: Prose, position: number, limit: number): number =>
  Math.min(limit, prose.clauseAt(position).sentence.end);

/** A reply that contradicts a claim without calling it false: 公司回应称正常推进. */
function contradiction(
  prose: Prose,
  response: Phrase,
  claims: Span[],
  test: (reply: string, claim: string) => boolean,
): Rebuttal[] {
  const { start: voice } = prose.clauseAt(response.start);
  const earlier = claimsBefore(claims, voice - 3).map(({ start, end }) =>
    prose.phrase(start, Math.min(end, voice)),
  );
  if (earlier.length === 0) return [];
  const reply = prose.phrase(response.end, sentenceEnd(prose, response.start, response.end + 40));
  const found =
    CONTRADICTS.exec(reply.text) ??
    (CORRECTS.test(response.text) ? /[^，：,:]{2,8}(?=[，,]|$)/.exec(reply.text) : null);
  if (!found) return [];
  const marker = prose.phrase(reply.start + found.index, reply.start + found.index + found[0].length);
  const negated = prose.text.slice(
    Math.max(reply.start, marker.start - 1),
    Math.min(reply.end, prose.clauseAt(marker.start).end),
  );
  return earlier
    .filter((claim) => test(negated, claim.text))
    .map((claim) => ({ claim, marker, isDenial: false }));
}

const answers = (reply: string, claim: string): boolean =>
  DISMISSES.test(reply) || sharedPairs(reply, pairsOf(claim)) > 0;

function reversal(prose: Prose, found: Phrase): Rebuttal {
  const { start } = prose.clauseAt(found.start);
  // A court or a referee overturns the whole case, which may have taken several sentences to tell.
  const isRuling = /判|重审|撤销|(?:成绩|资格|进球|冠军)被/.test(found.text);
  const claim = span(isRuling ? Math.max(0, start - REACH) : prose.clauseAt(start - 1).sentence.start, start);
  return {
    claim,
    marker: prose.phrase(found.end - (/原判|重审/.test(found.text) ? 4 : 2), found.end),
    isDenial: false,
  };
}

/** A test or a second look finds the thing to be something else: 经鉴定只是黄铁矿. */
function correction(prose: Prose, found: Phrase): Rebuttal {
  const { start } = prose.clauseAt(found.start).sentence;
  const marker = prose.phrase(found.end - 2, prose.clauseAt(found.end).end);
  return { claim: span(prose.clauseAt(start - 1).sentence.start, start), marker, isDenial: false };
}

/** Each claim that the passage goes on to deny or overturn. */
export function rebuttalsOf(prose: Prose, hearsay: Claim[] = claimsOf(prose)): Rebuttal[] {
  const quoted = prose
    .find(BACK_POINTERS)
    .map(({ start }) => span(prose.clauseAt(start).sentence.start, start));
  const claims = [...hearsay.map(({ claim }) => claim), ...prose.find(REPORTED), ...quoted].sort(
    (a, b) => a.start - b.start,
  );
  const told = prose.find(ACCOUNTS).map((verb) => reportAfter(prose, verb));
  const accounts = [...claims, ...told].sort((a, b) => a.start - b.start);
  return [
    ...prose
      .find(DENIALS)
      .flatMap((marker) =>
        deniedBy(prose, marker, claims).map((claim) => ({ claim, marker, isDenial: true })),
      ),
    ...prose
      .find(RESPONSES)
      .flatMap((response) =>
        REPLIES.test(response.text)
          ? contradiction(prose, response, accounts, () => true)
          : contradiction(prose, response, claims, answers),
      ),
    // Anyone's account may be contradicted, but then the reply must be seen to answer it.
    ...prose.find(STATEMENTS).flatMap((statement) => contradiction(prose, statement, accounts, answers)),
    ...prose.find(CORRECTIONS).map((found) => correction(prose, found)),
    ...prose.find(REVERSALS).map((found) => reversal(prose, found)),
  ];
}
