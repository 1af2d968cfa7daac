import type { Breach, Check, Draft } from '../draft.js';
import { isVerb, openPhraseIn } from '../text/grammar.js';
import { anyOf, CONCESSION, CONDITION, CONNECTIVE } from '../text/lexicon.js';
import type { Clause, Prose } from '../text/prose.js';
import { span } from '../text/span.js';

const OPENING_CONNECTIVE = new RegExp(`^${CONNECTIVE}$`);
const PARTICLE = /^[的地得了着过等们]$/;
const CONJUNCTION = new RegExp(
  `^(?:${CONDITION}|${CONCESSION}|${anyOf('因为? 因涉嫌 由于 为了 虽然? 尽管 不仅 不但 自从 无论 不管 鉴于 随着 除了')})$`,
);
/** These open a clause that may well hold its own main verb. */
const PREPOSITION = new RegExp(`^${anyOf('为 针对 对于 关于 根据 据 按照 作为 截至 经过? 当 在')}$`);
const MAIN_VERB =
  /[被遭而获就才也却仍又]|去世|逝世|身亡|死亡|取消|停[运课业产]|延误|道歉|走红|落马|[吗呢？?]/;
const NEEDS_A_SEQUEL = new RegExp(
  `^${anyOf(`的 和 与 及 或 将 称 表示 认为 指出 提出 介绍 强调 显示 透露 宣布 说 是 为 在 于 把 被 对 向 从 由 以 给 让 使 因 但 而 并 且 也 都 还 已 已经 正在 就 才 却 又 其中
    包括 成为 进行 导致 造成 达 达到 至 到 有 拟 不 未 没 很 更 最 可 可以 能 会 要 等 其 该 这 一`)}$`,
);
const ADVERBIAL =
  /(?:[^最落背幕先然前0-9]后|[^小同及准临暂按实0-9]时|之前|以来|期间|之际|之下|过程中|情况下|背景下|前提下|条件下|基础上|的话|方面)$/;
const ANNOUNCES = /(?:如下|的是|具体为|时[说称]|时表示)$/;
/** A clause that cannot be the last: 既要发展[，也要安全]; 从890例[，降到509例]; 就当前形势[，听取意见]. */
const FIRST_HALF = new RegExp(
  `${anyOf(`既(?!然)[^也又更]* 一方面[^另]* 一边[^边]* 相比[^，]* 从[^，到至]*\\d[^，到至]{0,3} 判断[^，]*是否[^，]* 之所以[^因]*
    ^(?:继(?![续承任父母])|考虑到).* 像.*一样 告诉.{1,6} ^就[^是].*(?:问题|工作|事宜|情况|形势) 以.{2,12}为(?:交换|由|借口|名) 于[\\d年月]+[月日]
    一事 [与和同跟].{1,20}一起 [\\d万亿][元人岁米%]的 ^(?:针对|对于).*(?:事件|问题|情况)
    ^并?(?:经(?![济营典历常费验理销])|报请?).*(?:研究|研判|批准|同意|核实|审议|评估|调查|协商|排查)`)}$`,
);
const TOPIC = /^(?:关于|对于|针对|至于)/;
const CONDITIONAL = new RegExp(CONDITION);
const CONSEQUENCE = /[就将会则那可请应也都才还便]/;
const PHRASE_LENGTH = 12;

const sequelOf = (prose: Prose, clause: Clause): Clause | undefined =>
  clause.end < clause.sentence.end ? prose.clauses[clause.index + 1] : undefined;

/** A line does not start in the middle of a thought. */
export const checkOpening: Check = ({ prose, start, line }) => {
  const word = prose.wordAt(start);
  const text = prose.text.slice(start, Math.min(word.end, line[0].end));
  const { start: clauseStart } = prose.clauseAt(start);
  if (PARTICLE.test(text))
    return { rule: 'opening', restore: clauseStart < start ? [span(clauseStart, start)] : [] };
  // 花展在[植物园开幕]: a preposition's object would become the subject.
  const lead = prose.wordsIn(Math.max(clauseStart, start - PHRASE_LENGTH), start);
  if (openPhraseIn(lead)) return { rule: 'opening', restore: [span(clauseStart, start)] };
  if (!OPENING_CONNECTIVE.test(text) || text === '以') return undefined;
  // Without 其中 a share would pass for the whole, and without 否则 a threat for a fact.
  if (/其中|否则/.test(text))
    return { rule: 'opening', restore: [span(prose.clauseAt(clauseStart - 1).start, start)] };
  return { rule: 'opening', strike: span(start, start + text.length) };
};

function isSubordinate(draft: Draft, clause: Clause, end: number): boolean {
  const { prose, start } = draft;
  const words = prose
    .wordsIn(Math.max(clause.start, start, end - 40), end)
    .filter((word) => draft.touches(word));
  const conjunction = words.find(({ text }) => CONJUNCTION.test(text));
  if (conjunction && /^(?:虽|尽管|不[仅但])/.test(conjunction.text))
    return !/[但却仍还也更]/.test(draft.text);
  // With no subject before it, the clause is all reason.
  if (conjunction?.start === clause.start && /^(?:由于|因为)$/.test(conjunction.text))
    return !/[而才就]|所以|导致/.test(draft.textIn(clause));
  if (conjunction) return !MAIN_VERB.test(draft.textIn(span(conjunction.end + 1, end)));
  if (words.at(0)?.start !== clause.start || !PREPOSITION.test(words[0].text)) return false;
  const head = words.slice(words.findLastIndex(({ text }) => text === '的') + 1);
  return (
    (words[0].text === '为' && words.some(isVerb)) ||
    /^据.{0,10}(?:报道|消息|介绍|了解|透露)$/.test(clause.text) ||
    (words[0].text !== '为' && !head.some(isVerb) && !/\d[^年月日时点\d]/.test(clause.text))
  );
}

/** 关于老人接种, 还会对皮肤: a preposition's phrase, with its verb still to come. */
function awaitsVerb(draft: Draft, clause: Clause): boolean {
  if (TOPIC.test(clause.text)) return draft.touches(span(clause.start, clause.start + 1));
  const words = draft.prose.wordsIn(Math.max(clause.start, draft.end - 20), draft.end);
  const preposition = words.findLastIndex((word) => /^[对向把]$/.test(word.text) && draft.keeps(word));
  return draft.end < clause.end && preposition >= 0 && !words.slice(preposition + 1).some(isVerb);
}

/** 做好医[疗]: the lattice has every word that a segmenter guessed, and a lone character is often half of another. */
function isInWord(prose: Prose, end: number): boolean {
  const [last, next] = [prose.wordAt(end - 1), prose.wordAt(end)];
  const isLone = last.text.length === 1 && !/^[uyqmr]/.test(last.tag);
  return /^\p{Script=Han}{2}$/u.test(prose.text.slice(end - 1, end + 1)) && (last === next || isLone);
}

/** The start of a clause, with neither verb nor number. */
const saysNothing = ({ prose, start, end, text }: Draft, clause: Clause): boolean =>
  start >= clause.start &&
  !/\d/.test(text) &&
  !prose.wordsIn(start, end).some(({ tag }) => tag.startsWith('v'));

/** 只想把最擅长的东西[，说给你听]: an object that is brought forward, with no verb after it. */
function awaitsDisposal({ prose, start, end }: Draft, clause: Clause): boolean {
  const words = prose.wordsIn(Math.max(clause.start, start), end);
  const marker = words.findLastIndex(({ text }) => /^[把将]$/.test(text));
  // Before a verb or a preposition, 将 is the future.
  if (marker < 0 || (words[marker].text === '将' && !/^[ntr]/.test(words.at(marker + 1)?.tag ?? '')))
    return false;
  const head = words.findLastIndex(({ text }) => text === '的');
  return (
    head > marker &&
    !words.slice(head).some(isVerb) &&
    !/[给成为到作了]/.test(prose.text.slice(words[marker].end, end))
  );
}

/** 外交部发言人[：…]: who speaks, and nothing of what. */
const isSpeakerAlone = ({ prose, start, end }: Draft, clause: Clause): boolean =>
  start >= clause.start &&
  /^[:：]/.test(clause.stop) &&
  (/发言人$/.test(clause.text) || !prose.wordsIn(start, end).some(isVerb));

/** A condition may run over several clauses. */
function awaitsConsequence(draft: Draft, clause: Clause): boolean {
  const [, rest] = draft.textIn(clause.sentence).split(CONDITIONAL);
  const isStillToCome = CONSEQUENCE.test(
    draft.prose.text.slice(draft.end, Math.min(clause.sentence.end, draft.end + 60)),
  );
  return rest !== undefined && !CONSEQUENCE.test(rest) && isStillToCome;
}

/** Nor does it stop before its main clause or its verb's object. */
export const checkEnding: Check = (draft): Breach | undefined => {
  const { prose } = draft;
  // A full stop fetched from further on ends nothing.
  const stretch = draft.line.findLast(({ start, end }) => !/^[。！!…]+$/.test(prose.text.slice(start, end)))!;
  const { end } = stretch;
  const clause = prose.clauseAt(end - 1);
  const sequel = sequelOf(prose, clause);
  const restore = end < clause.end ? [span(end, clause.end)] : sequel ? [span(end, sequel.end)] : [];
  const last = prose.text.slice(Math.max(prose.wordAt(end - 1).start, stretch.start), end);
  const isCutShort = end < clause.end;
  if (NEEDS_A_SEQUEL.test(last) && (isCutShort || (sequel && !/[的等]/.test(last))))
    return { rule: 'hanging', restore };
  if (ANNOUNCES.test(prose.before(end, 4))) return { rule: 'hanging', restore };
  if (!sequel && !isCutShort) return undefined;
  if (ADVERBIAL.test(prose.before(end, 4))) return { rule: 'hanging', restore };
  // The head of a noun phrase comes after its 的.
  const losesHead =
    isCutShort && /^[^、（(]{0,12}的./.test(prose.text.slice(end, Math.min(clause.end, end + 14)));
  const hangs =
    losesHead ||
    (isCutShort && (isInWord(prose, end) || saysNothing(draft, clause))) ||
    (isCutShort && /^(?:之?后|时|[呢吗])$/.test(prose.text.slice(end, clause.end))) ||
    awaitsDisposal(draft, clause) ||
    isSpeakerAlone(draft, clause) ||
    FIRST_HALF.test(draft.textIn(span(clause.start, end))) ||
    isSubordinate(draft, clause, end) ||
    awaitsVerb(draft, clause) ||
    awaitsConsequence(draft, clause);
  return hangs ? { rule: 'hanging', restore } : undefined;
};
