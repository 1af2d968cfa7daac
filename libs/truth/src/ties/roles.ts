import { isNoun, isVerb } from '../text/grammar.js';
import { anyOf } from '../text/lexicon.js';
import type { Phrase, Prose } from '../text/prose.js';
import { span } from '../text/span.js';
import type { Tie } from './tie.js';

const PASSIVES = /(?<![棉植])被(?![子动告窝褥害])|遭(?!遇)/g;
const COVERBS = /[向对给替把比]/g;
const CAUSATIVES =
  /要求|强迫|逼迫|命令|指使|教唆|怂恿|唆使|雇|委托|责令|敦促|(?<![转出礼避退谦])让(?![步利座路行])/g;
const OFFICE =
  anyOf(`总统 总理 首相 主席 总裁 总经理 董事长 书记 主任 主帅 教练 教授 [部省市县区镇局厅处院校行所队会]长 高管 员工 官员 CEO
  妻 夫 男友 女友 队友 国脚 冠军`);
/** Modifiers without which the noun is another thing. */
const PRIVATIVES = new RegExp(
  `(?:(?<![目此日之提年天月])前任?|(?<![中草高平还])原|副|代理?|候任|已故)(?=[一-鿿]{0,5}?${OFFICE})` +
    '|(?<![放休请度暑寒长年产婚病事真])假(?![期日如设若的])|伪(?![造装])|(?<![标批精水瞄基核获不])准(?=[新妈爸女大毕])|冒牌|山寨|仿真|模拟|虚假',
  'g',
);

function passiveTie(prose: Prose, marker: Phrase): Tie {
  const clause = prose.clauseAt(marker.start);
  const verb = prose.wordsIn(marker.end, Math.min(clause.end, marker.end + 20)).find(isVerb);
  return { rule: 'voice', scope: span(marker.end, verb?.end ?? clause.end), anchor: marker, bridges: true };
}

function coverbTies(prose: Prose, marker: Phrase): Tie[] {
  const word = prose.wordAt(marker.start);
  if (word.text !== marker.text) return [];
  const clause = prose.clauseAt(marker.start);
  const words = prose.wordsIn(marker.end, Math.min(clause.end, marker.end + 20));
  const verb = words.find((next, index) => index > 0 && (isVerb(next) || next.text === '的'));
  const object = span(marker.end, verb?.start ?? words.at(-1)?.end ?? marker.end);
  return [
    { rule: 'voice', scope: object, anchor: marker, bridges: true },
    { rule: 'voice', scope: marker, anchor: object, unless: (draft) => draft.touches(object) },
  ];
}

function privativeTie(prose: Prose, marker: Phrase): Tie {
  const office = new RegExp(`^[一-鿿]{0,5}?${OFFICE}`).exec(prose.after(marker.end, 9));
  const next = prose.wordAt(marker.end);
  const end = office ? marker.end + office[0].length : isNoun(next) ? next.end : marker.end;
  return { rule: 'modifier', scope: span(marker.end, end), anchor: marker, bridges: true };
}

/** 店长[要求]员工下跪: without the verb, the one who asks does the deed. */
function causativeTie(prose: Prose, marker: Phrase): Tie {
  const clause = prose.clauseAt(marker.start);
  const causer = span(clause.start, marker.start);
  return {
    rule: 'voice',
    scope: span(marker.end, clause.end),
    anchor: marker,
    unless: (draft) => !draft.touches(causer),
  };
}

/** Who did what to whom. */
export const roleTies = (prose: Prose): Tie[] => [
  ...prose.find(PASSIVES).map((marker) => passiveTie(prose, marker)),
  ...prose.find(CAUSATIVES).map((marker) => causativeTie(prose, marker)),
  ...prose.find(COVERBS).flatMap((marker) => coverbTies(prose, marker)),
  ...prose.find(PRIVATIVES).map((marker) => privativeTie(prose, marker)),
];
