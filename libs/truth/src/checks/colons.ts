import type { Breach, Check, Draft } from '../draft.js';
import type { Stretch } from '../line.js';
import { isAgent } from '../text/grammar.js';
import { OPINION_VERB, SPEECH_VERB } from '../text/lexicon.js';

const REPORTING = new RegExp(
  `${SPEECH_VERB}|${OPINION_VERB}|[：:]|显示|通[报知告]|[公宣发]布|公告|介绍|提[醒示出到]|报道|消息|发[现文]|声明|明确|要求|规定|辟谣|[爆曝]料|获悉|草案|意见稿`,
  'g',
);
const ENDS_QUOTATION = /^.{1,3}“[^”]{8,}”[^“]*$/;
/** How far back from a stretch's end its own reporting verb may start. */
const OWN_VERB = 4;

function putsWordsInMouth({ prose }: Draft, left: Stretch, right: Stretch): boolean {
  const { sentence } = prose.clauseAt(left.end - 1);
  if (right.start > sentence.end) return true;
  const from = Math.max(left.start, left.end - OWN_VERB);
  const verbs = [...prose.text.slice(from, right.start).matchAll(REPORTING)].map(({ index }) => from + index);
  if (verbs.length === 0) return true;
  // Someone who is quoted said no more than the quotation.
  if (ENDS_QUOTATION.test(prose.text.slice(verbs[0], right.start))) return true;
  // 市长[主持座谈会，一些企业表示]：…
  const own = prose.clauseAt(left.end - 1);
  return verbs.some((verb) => {
    const clause = prose.clauseAt(verb);
    return clause !== own && prose.wordsIn(clause.start, verb).some(isAgent);
  });
}

/** A colon makes what follows it the words of whoever stands before it, so the post must have said so. */
export const checkColons: Check = (draft): Breach | undefined =>
  draft.line.some(
    (right, index) => right.mark === '：' && putsWordsInMouth(draft, draft.line[index - 1], right),
  )
    ? { rule: 'colon' }
    : undefined;
