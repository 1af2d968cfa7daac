import type { Excerpt } from '#posts';
import { frameAmong, verdictsOn } from './frames.js';
import type { WholePost } from './line.js';
import { fold } from './text/folding.js';
import {
  ALLEGATION,
  anyOf,
  DRAFTED,
  HEARSAY,
  MAKE_BELIEVE,
  NEGATION,
  RUMOURED,
  SUSPECTED,
} from './text/lexicon.js';
import { pairsOf, sharedPairs } from './text/pairs.js';
import { Prose } from './text/prose.js';
import type { Span } from './text/span.js';
import { DENIES, type Rebuttal, rebuttalsOf } from './ties/rebuttals.js';
import { reportAfter } from './ties/hearsay.js';

const GUARDED = new RegExp(
  `${HEARSAY}|${ALLEGATION}|${DENIES.source}|[？?疑或拟传曝]|可能|回应|澄清|真相|通报|有望|征求|草案`,
);
const ATTRIBUTED = /[：:称]|消息|媒/;
const QUALIFIED = new RegExp(`${ATTRIBUTED.source}|[将欲]|计划|预计|考虑|涉嫌`);
const DEMONSTRATIVE = /[该此这系为]|上述|纯属/;
const NEGATED = new RegExp(`${NEGATION}|正常|改判|撤|更正|推迟`);
const UNCERTAINTIES = new RegExp(
  `${RUMOURED}|${SUSPECTED}|${DRAFTED}|据传|传闻|传言|网曝|有消息称|[爆曝]料称|知情人士|消息人士|或将`,
  'g',
);
/** Whatever may take back a headline. It counts only where the body does not itself say what the headline says. */
const RESERVATIONS = new RegExp(
  `${DENIES.source}|${HEARSAY}|${MAKE_BELIEVE}|${anyOf(`其实 实际上 事实上 澄清 假设 可能 或将 猜测 设想 心愿 梦想是 标题 仍[是为] 尚未 还没 没有
    难以 未定 不予 竟然?是 原来 才发现 [并也][不没未非] 不会 没问题 别[慌急担] 真[的是].{0,3}[吗么？] 只是`)}`,
);
const POINTS_AT_HEADLINE =
  /^[^。]{0,30}(?:(?:这[一条则个]|这样[一的]|上述)[^。，]{0,4}(?:消息|说法|快讯|决定|假设|标题)|这样[反说写吗])|^这只?是/;
const LEAST_RESTATED = 0.25;
const OPENING = 140;
/** A headline's own claim is in the first lines of its body. */
const REACH = 1000;

function bodyOf(post: WholePost, passage: number): Prose {
  const { text, tagged } = post.passages[passage];
  return new Prose([...text.slice(0, 2 * REACH)].slice(0, REACH).join(''), tagged.slice(0, REACH));
}

const negates = (headline: string, body: Prose, { start }: Span): boolean =>
  NEGATED.test(headline) && !NEGATED.test(body.text.slice(start, body.clauseAt(start + 1).end));

/** Whether the headline says what the span says, more than it says the rest of the body. */
function restates(headline: string, body: Prose, { start, end }: Span): boolean {
  if (negates(headline, body, { start, end })) return false;
  const own = pairsOf(body.text.slice(start, end));
  const before = pairsOf(body.text.slice(0, start));
  const fresh = [...pairsOf(headline)].filter((pair) => !before.has(pair));
  const shared = fresh.filter((pair) => own.has(pair)).length;
  return shared >= 2 && shared >= 0.4 * fresh.length;
}

function rebuts({ claim, marker, isDenial }: Rebuttal, headline: string, body: Prose): boolean {
  if (!isDenial && ATTRIBUTED.test(headline)) return false;

  const repeatsReply =
    NEGATED.test(headline) && sharedPairs(headline, pairsOf(body.after(marker.start, 60))) >= 2;
  if (repeatsReply || negates(headline, body, claim)) return false;
  // A body that opens with 该消息不实 can only mean its headline.
  const pointsBack =
    isDenial &&
    claim.start === 0 &&
    marker.start < 24 &&
    DEMONSTRATIVE.test(body.before(marker.start + 1, 8));
  return pointsBack || restates(headline, body, claim);
}

const isRebutted = (headline: string, body: Prose): boolean =>
  rebuttalsOf(body).some((rebuttal) => rebuts(rebuttal, headline, body));

/** A body that only talks about its headline, and with reservations: 【存款利率降至零】这是一个极端假设. */
function isLeftInDoubt(headline: string, body: Prose): boolean {
  const opening = body.after(0, OPENING);
  if (QUALIFIED.test(headline) || NEGATED.test(headline)) return false;
  const restated = sharedPairs(headline, pairsOf(opening)) / pairsOf(headline).size;
  return RESERVATIONS.test(opening) && (restated < LEAST_RESTATED || POINTS_AT_HEADLINE.test(opening));
}

/** The words from elsewhere in the post that must be printed with a body or a headline that is shown whole. */
export function frameOfWhole(post: WholePost, passage: number, shown: string): Excerpt | undefined {
  const verdicts = verdictsOn(post, passage);
  if (verdicts.length === 0) return undefined;
  const [text, body] = [fold(shown), bodyOf(post, passage)];
  const hasRebuttal = rebuttalsOf(body).length > 0;
  return frameAmong(verdicts, text, { hasRebuttal, isRebutted: hasRebuttal && isRebutted(text, body) });
}

/** Whether a passage's headline may be shown alone: the post neither rebuts it nor gives it only as hearsay or a plan. */
export function allowsTitle(post: WholePost, passage: number, headline: string): boolean {
  const text = fold(headline);
  if (DENIES.test(text)) return true;
  if (frameOfWhole(post, passage, headline)) return false;
  if (GUARDED.test(text)) return true;
  const body = bodyOf(post, passage);
  if (isRebutted(text, body) || isLeftInDoubt(text, body)) return false;
  return (
    QUALIFIED.test(text) ||
    !body.find(UNCERTAINTIES).some((marker) => restates(text, body, reportAfter(body, marker)))
  );
}
