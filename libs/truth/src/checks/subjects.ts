import type { Breach, Draft } from '../draft.js';
import type { Stretch } from '../line.js';
import {
  BEFALLS,
  isAgent,
  isAnaphor,
  isName,
  isNoun,
  isVerb,
  opensPredicate,
  subjectOf,
} from '../text/grammar.js';
import { OPINION_VERB, PERSON, SPEECH_VERB } from '../text/lexicon.js';
import type { Clause, Word } from '../text/prose.js';
import { span } from '../text/span.js';

const ENDS_IN_PERSON = new RegExp(`${PERSON}$`);
export const REPORTS = new RegExp(`(?:${SPEECH_VERB}|${OPINION_VERB}|通报|发现|证实|确认|显示|提到|写道)$`);
/** Verbs whose object is the subject of the next verb. */
const PERCEIVES = /让|使|致|造成|令|帮|请|带|教|发现|看到|看见|见到|目睹|称|指|举报|起诉/;
/** A place stands for its government, and not for its firms or people. */
const GOVERNMENT = /(?:政府|[省市区县州镇部委局厅办院]|部门|方面|警方|官方|当局|中心|地区)$/;
const KIN =
  /(?:儿子|女儿|孙[子女]|[父母]亲|父母|爸|妈|爷|奶|妻子?|丈夫|老[公婆]|哥|姐|弟|妹|[男女好朋]友|家[属人]|助理|秘书|保[姆镖]|经纪人|粉丝|之[子女父母])$/;
const TITLE = /^(?:教授|医生|老师|书记|.长)$/;
const ENDS_PARENTHESIS = /^[^（(]{0,40}[）)]/;
const CLAUSES_BACK = 5;
const LONGEST_GAP = 40;

/** Whether the line names a subject, here or elsewhere: by one of its agents, if it has any. */
export function isKept(draft: Draft, subject: Word[]): boolean {
  const agents = subject.filter(isAgent);
  if (agents.length > 0)
    return agents.some((word) => draft.text.includes(word.text) || (isName(word) && draft.touches(word)));
  return subject.some((word) => draft.touches(word)) || draft.text.includes(subject.at(-1)?.text ?? '\n');
}

/** The subject of a clause. For a pronoun or none, that of the nearest clause before it, back to a position. */
function doerOf({ prose }: Draft, clause: Clause, floor: number): Word[] {
  let needsAgent = false;
  for (let index = clause.index; index >= 0 && index > clause.index - CLAUSES_BACK; index--) {
    if (prose.clauses[index].start < floor) break;
    const subject = subjectOf(prose, prose.clauses[index]);
    if (subject.length === 0) continue;
    if (isAnaphor(subject)) needsAgent = true;
    else if (!needsAgent || subject.some(isAgent)) return subject;
  }
  return [];
}

/** Someone named just before a predicate does it, wherever in the clause: 导致[乘客当场]死亡. */
function agentBefore({ prose }: Draft, clause: Clause, position: number): Word[] | undefined {
  const next = prose.wordAt(position);
  if (!opensPredicate(next) && next.tag !== 's' && !BEFALLS.test(next.text)) return undefined;
  const words = prose.wordsIn(Math.max(clause.start, position - 12), position);
  const agent = words.findLast(({ tag }) => !/^(?:d|ad?|s|t|zg)$/.test(tag));
  const isObject = words.some(({ tag }) => tag === 'p');
  return agent && ENDS_IN_PERSON.test(agent.text) && !isObject ? [agent] : undefined;
}

/** A predicate whose own subject was struck out falls to whatever the line named before it. */
export function strandedPredicate(draft: Draft, left: Stretch, right: Stretch): Breach | undefined {
  const { prose } = draft;
  const clause = prose.clauseAt(right.start + (right.start === prose.clauseAt(right.start).end ? 1 : 0));
  if (clause.start < left.end) return undefined;
  const doer = agentBefore(draft, clause, right.start) ?? doerOf(draft, clause, left.end);
  if (doer.length === 0 || isKept(draft, doer)) return undefined;
  const own = prose.clauseAt(doer[0].start);
  // Between two whole clauses, a remark about a thing seldom takes the topic away.
  const isAside =
    own !== clause &&
    left.end >= prose.clauseAt(left.end - 1).end &&
    !doer.some(isAgent) &&
    !/\d/.test(own.text);
  const opener = prose.wordAt(clause.start);
  const hasOwnTopic =
    own !== clause &&
    isNoun(opener) &&
    !BEFALLS.test(opener.text) &&
    draft.keeps(opener) &&
    !isAnaphor([opener]);
  const isInParenthesis = ENDS_PARENTHESIS.test(prose.text.slice(doer[0].start, right.start));
  if (isAside || hasOwnTopic || isInParenthesis) return undefined;
  // Half a clause and then a new subject would read as one name.
  if (!right.mark && left.end < prose.clauseAt(left.end - 1).end)
    return { rule: 'doer', restore: [span(left.end, right.start)] };
  return {
    rule: 'doer',
    restore: [own === clause ? span(doer[0].start, Math.max(right.start, doer[0].end)) : own],
  };
}

/** 王某[的儿子]被捕, 南京[一公司]破产: a modifier is left to stand for the subject. */
export function beheadedSubject(draft: Draft, left: Stretch, right: Stretch): Breach | undefined {
  const { prose } = draft;
  const clause = prose.clauseAt(left.end - 1);
  const end = Math.min(right.start, clause.end, left.end + LONGEST_GAP);
  const struck = prose.wordsIn(left.end, end);
  const predicate = struck.findIndex((word) => opensPredicate(word) || BEFALLS.test(word.text));
  const nominal = predicate < 0 ? struck : struck.slice(0, predicate);
  const noun = nominal.findLast((word) => ENDS_IN_PERSON.test(word.text)) ?? nominal.findLast(isAgent);
  const [modifier, next] = [prose.wordAt(left.end - 1), prose.wordAt(right.start)];
  if (!noun || !(isNoun(modifier) || modifier.text === '的') || draft.text.includes(noun.text))
    return undefined;
  const head = prose.phrase(left.end, noun.end);
  const isPerson = ENDS_IN_PERSON.test(head.text);
  const isRelative = KIN.test(head.text) || (isPerson && head.text.startsWith('的'));
  const isSameClause = right.start < clause.end;
  if (!isSameClause && isKept(draft, subjectOf(prose, prose.clauseAt(right.start + 1)))) return undefined;
  // 王某[的儿子]王小明 goes on with a name, and 白宫[发言人]表示 speaks for the house.
  if (isSameClause && predicate < 0 && (isAgent(next) || !(isPerson || opensPredicate(next))))
    return undefined;
  if (!isRelative && REPORTS.test(next.text)) return undefined;
  const isTitled =
    ENDS_IN_PERSON.test(prose.before(left.end, 4)) || (isName(modifier) && TITLE.test(head.text));
  const isLocated = modifier.tag === 'ns' && !GOVERNMENT.test(head.text);
  return isRelative || (isPerson ? !isTitled : isLocated) ? { rule: 'head', restore: [head] } : undefined;
}

/** 外交部称[日方]决定, 路人[看到男子]跳河: the doer is struck from between two verbs. */
export function struckPivot(draft: Draft, left: Stretch, right: Stretch): Breach | undefined {
  const { prose } = draft;
  if (right.start >= prose.clauseAt(left.end - 1).end || right.start - left.end > LONGEST_GAP)
    return undefined;
  const struck = prose.wordsIn(left.end, right.start);
  const endsInAgent = struck.length > 0 && isAgent(struck[struck.length - 1]);
  // 责成市局[对制作机构]涉嫌违规…启动调查
  if (struck.some(({ text }) => text === '对') && BEFALLS.test(prose.after(right.start, 2)))
    return { rule: 'pivot', restore: [span(left.end, right.start)] };
  const verb = REPORTS.test(prose.before(left.end, 4))
    ? 0
    : struck.findIndex((word) => isVerb(word) && (endsInAgent || PERCEIVES.test(word.text)));
  const pivot = verb < 0 ? [] : struck.slice(verb).filter(isNoun);
  if (pivot.length === 0 || isKept(draft, pivot)) return undefined;
  const next = prose.wordAt(right.start);
  const isPredicate =
    opensPredicate(next) ||
    BEFALLS.test(next.text) ||
    (pivot.some(isAgent) &&
      !isAgent(next) &&
      struck.some((word) => word.start > pivot[0].start && opensPredicate(word)));
  return isPredicate
    ? { rule: 'pivot', restore: [span(left.end, right.start), span(left.end, pivot[pivot.length - 1].end)] }
    : undefined;
}

/** 组委会[声明说，]比赛不会取消: with neither the verb nor a mark, the speaker runs into what was said. */
export function mutedSpeaker({ prose }: Draft, left: Stretch, right: Stretch): Breach | undefined {
  const { end, text } = prose.clauseAt(left.end - 1);
  return !right.mark && left.end < end && end < right.start && REPORTS.test(text.slice(-4))
    ? {
        rule: 'speaker',
        restore: [span(left.end, right.start), span(prose.wordAt(end - 1).start, right.start)],
      }
    : undefined;
}

/** 甲战胜[乙晋级决赛]: a line that starts at an object makes it the doer of the next verb. */
export function promotedObject({ prose, start, line }: Draft): Breach | undefined {
  const clause = prose.clauseAt(start);
  const verb = prose.wordAt(start - 1);
  if (
    start <= clause.start ||
    !/战胜|击败|横扫|淘汰|力克|不敌|逆转|[负胜]于?$|接替|取代|超越|收购|打伤|[撞砍刺捅]|杀害|殴打|救/.test(
      verb.text,
    )
  )
    return undefined;
  const hasVerb = line[0].end > prose.wordAt(start).end || line.length > 1;
  return hasVerb && isAgent(prose.wordAt(start))
    ? { rule: 'doer', restore: [span(clause.start, start)] }
    : undefined;
}
