import { CONDITION } from '../text/lexicon.js';
import type { Clause, Phrase, Prose } from '../text/prose.js';
import { lastOf, span } from '../text/span.js';
import { reachOf } from './hedges.js';
import type { Tie } from './tie.js';

const CONDITIONS = new RegExp(CONDITION, 'g');
/** A condition with no conjunction: 情节严重的，处…; 待批准后，将…; 逾期不缴，将…. */
const PROTASIS =
  /^(?:待|等到?|逾期|违者|违反|每当)|(?:[的者]|[^\d访问小同届临]时|情况下|的(?:旅客|乘客|用户|人员|居民|市民|考生|家庭|企业|患者))$/;
const APODOSIS =
  /^[由不每按需处]|^.{0,8}?(?:[将可就才须应会]|一律|予以|最高|给予|依法|责令|没收|罚款|免[费收]|不收|奖励|补贴)/;
/** These can be nothing else, whatever follows them. */
const PLAIN_PROTASIS =
  /^(?:凡|只有|[需须]?经[^，]{2,16}(?:同意|批准|审核|表决通过)后?$)|(?:前提下|条件下|的话)$/;
/** 满500元可领券, 除中心城区外 */
const REQUIREMENTS =
  /(?:(?<![不充圆爆布])满|凭|持有|符合|累计达到?|须|需)[^，。；]{1,14}?(?=，?(?:即可|方可|才能|才可|就能|就可|均可|可(?![能是])))|(?<![删清消排拆解开免扣切废根去破])除了?(?![夕非此])[^，。；]{1,16}?以?外/g;
const PROVISOS =
  /(?<![一-鿿])但?(?:前提是|条件是|仅限|只限|须|需先)|除外|不在[^，。]{0,12}之[内列]|(?<=[但，][^，。]{0,12})(?:不包[括含]|不适用|例外(?=[，。]|$))/g;
/** Of a longer condition, the end is enough to show that there is one. */
const SHORT = 10;

/** The consequence needs the conjunction, and the condition to its last word. */
function conjunctionTies(prose: Prose, marker: Phrase): Tie[] {
  const clause = prose.clauseAt(marker.start);
  const restore = [span(marker.start, clause.end)];
  const end = reachOf(prose, marker);
  return [
    { rule: 'condition', scope: span(marker.start, end), anchor: marker, restore: [...restore, marker] },
    { rule: 'condition', scope: span(clause.end, end), anchor: lastOf(clause), restore },
  ];
}

function protasisTies(prose: Prose, clause: Clause): Tie[] {
  if (clause.end === clause.sentence.end) return [];
  const isPlain = PLAIN_PROTASIS.test(clause.text);
  if (!isPlain && !PROTASIS.test(clause.text)) return [];
  let last = prose.clauses[clause.index + 1];
  if (/^(?:无论|不管|不论)/.test(last.text) && last.end < last.sentence.end)
    last = prose.clauses[last.index + 1];
  const anchor = clause.text.length <= SHORT ? clause : span(clause.end - 5, clause.end - 1);
  const scope = span(clause.end + 1, last.end);
  return isPlain || APODOSIS.test(last.text) ? [{ rule: 'condition', scope, anchor, restore: [clause] }] : [];
}

function requirementTies(prose: Prose, anchor: Phrase): Tie[] {
  // 除了甲以外，还有乙 adds, and excepts nothing.
  if (anchor.text.startsWith('除') && /[还也又]/.test(prose.after(anchor.end, 16))) return [];
  return [{ rule: 'condition', scope: span(anchor.end, prose.clauseAt(anchor.end + 1).end), anchor }];
}

/** A condition that comes after what it limits. */
function provisoTie(prose: Prose, marker: Phrase): Tie {
  const proviso = prose.clauseAt(marker.start);
  const scope = span(
    Math.max(proviso.sentence.start, prose.clauseAt(proviso.start - 1).start),
    proviso.start,
  );
  return { rule: 'condition', scope, anchor: marker, restore: [proviso] };
}

export const conditionTies = (prose: Prose): Tie[] => [
  ...prose.find(CONDITIONS).flatMap((marker) => conjunctionTies(prose, marker)),
  ...prose.clauses.flatMap((clause) => protasisTies(prose, clause)),
  ...prose.find(REQUIREMENTS).flatMap((anchor) => requirementTies(prose, anchor)),
  ...prose.find(PROVISOS).map((marker) => provisoTie(prose, marker)),
];
