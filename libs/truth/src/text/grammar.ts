import { PERSON } from './lexicon.js';
import type { Clause, Prose, Word } from './prose.js';

/** How far into a clause its subject is looked for. */
const REACH = 40;
const NOT_A_THING =
  /^(?:[今昨明前去本当近次][日天年晚晨夜月周期](?:[上下中]午|[早晚]上|凌晨)?|[上下中]午|凌晨|目前|日前|此前|当地|时间|[年月日号时点分经]|事发|届时|消息|结果|同比|环比)$|^\d/;
const ANAPHOR = /^(?:[他她它其该此这本我你]|上述|自己|公司|双方|大家|所有)/;
const SOMEONE_NEW = /^(?:其[中他余子女父母妻夫]|[他她其].{0,2}[儿妻夫父母妈爸友哥姐弟妹]|他人)/;
const AGENT = new RegExp(
  `(?:${PERSON}|.[人者员长局部院队军厂店校某国]|..商|分子|团伙|[^东南西北地上下前后远]方|公司|企业|集团|政府|银行|机构|平台|超市|商[场家户]|警察|民警|交警|[狗犬猫])$`,
);
/** Predicates that jieba often takes for nouns. */
export const BEFALLS = /^(?:涉嫌|因|去世|身亡|不幸|受伤|死亡|当众|获刑|落马|晋级|夺冠|发生)/;

export const hasLetter = (text: string): boolean => /[\p{L}\p{N}]/u.test(text);

/** jieba tags `x` the words that it guessed, and most of them are names. */
export const isName = ({ tag, text }: Word): boolean =>
  (/^(?:nr|nt|nz|eng)/.test(tag) || (tag === 'x' && /^[一-鿿]{2}/.test(text))) &&
  !BEFALLS.test(text) &&
  !NOT_A_THING.test(text);

/** Someone who can do a deed. */
export const isAgent = (word: Word): boolean => isName(word) || AGENT.test(word.text);

export const isNoun = (word: Word): boolean =>
  (/^(?:n|j|vn|an)/.test(word.tag) || isAgent(word)) && !NOT_A_THING.test(word.text);

export const isVerb = ({ tag, text }: Word): boolean => (tag === 'v' || tag === 'vd') && !AGENT.test(text);

/** A verb, or what stands between the subject and its verb. */
export const opensPredicate = (word: Word): boolean =>
  word.tag === 'd' || word.tag === 'ad' || word.tag === 'p' || isVerb(word);

/** A word that tells one thing from another. */
export const isContent = (word: Word): boolean =>
  isNoun(word) || (/^[vbil]/.test(word.tag) && word.text.length > 1);

/** 她 or 该公司, but not 其子 or 他妻子. */
export function isAnaphor(subject: Word[]): boolean {
  const text = subject.map((word) => word.text).join('');
  return ANAPHOR.test(text) && !SOMEONE_NEW.test(text);
}

function findSubject(prose: Prose, clause: Clause): Word[] {
  const subject: Word[] = [];
  for (const word of prose.wordsIn(clause.start, Math.min(clause.end, clause.start + REACH))) {
    // In 净利润8亿元 the figure is the predicate.
    const isFigure =
      /^\d/.test(word.text) &&
      /^[\d.]+[^年月日时点\d.]{1,3}$/.test(
        prose.text.slice(word.start, Math.min(clause.end, word.start + 16)),
      );
    if (subject.length > 0 && (isFigure || BEFALLS.test(word.text) || opensPredicate(word))) return subject;
    if (isNoun(word) || word.tag === 'r') subject.push(word);
    // 路过的快递员: a verb before 的 only describes the subject.
    else if (word.text === '有') continue;
    else if (word.tag === 'p' || (isVerb(word) && !/^[^了，]{0,3}的/.test(prose.after(word.end, 4)))) break;
  }
  // jieba missed the verb, as in 电镀厂私设暗管, so the subject ends with its agent.
  const agent = subject.findLastIndex((word) => AGENT.test(word.text) && word.end + 2 < clause.end);
  return subject.slice(0, agent + 1);
}

/** The nouns and pronouns before a clause's predicate. None where the clause goes on with an earlier subject. */
export const subjectOf = (prose: Prose, clause: Clause): Word[] =>
  (clause.subject ??= findSubject(prose, clause));

/** jieba joins 在 to the character before it: 花卉 展在. */
const OPENS_PHRASE = /^(?:[^现正实存所潜内外自]?在|[从对为就把被向自当因]|驻|针对|对于|关于|为了|随着)$/;
const CLOSES_PHRASE = /^(?:[中上下里内后前时起]|之[中下后前]|期间|以来)$|.[上中后时]$/;

/** The preposition among these words whose phrase they do not finish. */
export function openPhraseIn(words: Word[]): Word | undefined {
  const opener = words.findLastIndex(({ text }) => OPENS_PHRASE.test(text));
  const isClosed = words.slice(opener + 1).some((word) => CLOSES_PHRASE.test(word.text) || isVerb(word));
  return isClosed ? undefined : words[opener];
}
