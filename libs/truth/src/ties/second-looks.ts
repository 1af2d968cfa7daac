import type { Draft } from '../draft.js';
import { anyOf, NOT_NEGATED } from '../text/lexicon.js';
import type { Phrase, Prose } from '../text/prose.js';
import { type Span, span } from '../text/span.js';
import type { Rebuttal } from './rebuttals.js';
import type { Tie } from './tie.js';

// A retraction has endless wordings but one shape: the post looks again at what it said, and finds against it.
// Neither half means much alone, so each can be a wide class.

/** The post speaks of its earlier words as words. */
const MENTION =
  anyOf(`(?:[这那该此]|上述|所谓|此前的?)(?:[一条则个张段篇番种类套份些]|样的){0,2}(?:消息|说法|说辞|话(?<!样的话)(?!题)|帖|传[言闻]|观点|结论|信息|微博|截图|数[字据]|通知|新闻|爆料)
  发[帖布]的?[者人] 发帖的 传着传着 越传越 [常都][这那][么样](?:[讲说传]|认为) 信以为真 深信不疑 小编(?=.{0,4}[错误])`);
/** Someone goes to see, or is asked. */
const INQUIRY =
  anyOf(`核[实查对] 查[证明遍阅了看] 经查 [复抽送]检 复核 鉴定 检测(?<!(?:核酸|病毒|抗体)..) 实测 化验 勘[查验察] 清点 比对 调取 调查(?=[后组还发]|结论) 实验(?!室) 走访 探访 打听 求证 监控(?=后) 致电 联系[到上了] 问[了及到]
  记者(?:随后)?[赶来]到 回[应复] 答复 澄清 声明(?!书) 本人 [致道]歉 抱歉`);
const SECOND_LOOKS = new RegExp(`${MENTION}|${INQUIRY}`, 'g');
const MENTIONS = new RegExp(`^${MENTION}`);

/** A negation that leaves the story standing: nobody was hurt, or nobody would comment. */
const BESIDE_THE_POINT =
  /^.{0,8}(?:伤亡|受伤|危险|大碍|回[应复]|答复|置评|评论|透露|接[听受]|清楚|公布|说明|结果|符合|合格|达标|知情|应该|容忍|姑息)/;
const FALSITY = anyOf(
  '[弄搞看写记认说发算][错混反] 误[发报会传] 失误 乌龙 笑话 圈套 骗 假(?<![放请休度暑寒长婚产病].)(?![期日如设]) 编(?<![小主改总采].)(?![辑制号剧程]) 瞎 扯 水分 篡改 营销号 涨粉 博眼球 蹭 经不起 站不住 冷水 误区 打脸 说辞 删除',
);
const ALL_IS_WELL = anyOf(
  '一切[正照如][常旧] [照如]常 照旧 好端端 好好的 完好 安然 (?:全部|均|都)(?:合格|达标|正常) 按时 放心 为零 无关 毫无 根本(?![上性的]) 压根 其实 而是 [只仅]是 [只仅]有 不过是',
);
const DENIES_FACT = '没(?![想收])|未(?![来成婚知])|并[不非无]|不是|无此|不存在|不会|[找起查看]不到';
const FINDINGS = new RegExp(`${NOT_NEGATED}(?:${FALSITY}|${ALL_IS_WELL})|${DENIES_FACT}`, 'g');
/** These need no second look. */
const TAKES_BACK =
  /(?<![一-鿿])(?:想得美|想多了|才怪|别高兴得?太早|[别不]要?当真|[逗骗]你的)|[这那]些?(?:其实|都)?[只就]?(?:不过)?是[^，。]{0,8}(?:留言|猜想|设想|圈套|陷阱|误区)|闹了?个?大?(?:笑话|乌龙)/g;
/** A bare verdict, whose subject is the clauses before it: 认为增持必涨，显然有失偏颇. */
const VERDICTS =
  /(?<=，)(?:这|那|显然|恐怕|未免|其实|实在|无疑|也|都|就|则){0,3}(?:有失|是?(?:不对|错误?|片面|不现实|不可[能取])的|不可取|言之[过尚]早|为时[过尚]早|大错特错)/g;
/** How far after the second look its finding may come. */
const FINDING_REACH = 50;
/** Further back than this, a long post has usually moved on to something else. */
const CLAIM_REACH = 80;

function findingsAfter(prose: Prose, look: Phrase): Span[] {
  const { sentence } = prose.clauseAt(look.start);
  const text = prose.after(look.start, Math.min(FINDING_REACH, sentence.end - look.start));
  return [...text.matchAll(FINDINGS)]
    .map(({ 0: found, index }) => span(look.start + index, look.start + index + found.length))
    .filter(({ start }) => !BESIDE_THE_POINT.test(prose.after(start, 12)));
}

/** The claim needs one of the findings, with the rest of its clause. */
function tiesOf(prose: Prose, claim: Span, look: Span, findings: Span[]): Tie[] {
  if (findings.length === 0 || claim.end <= claim.start) return [];
  const anchors = findings.map(({ start }) => span(start, prose.clauseAt(start).end));
  const clauses = findings.map(({ start }) => prose.clauseAt(start));
  return [
    {
      rule: 'overturned',
      scope: claim,
      anchor: anchors[0],
      unless: (draft) => anchors.some((anchor) => draft.keeps(anchor)),
      restore: [span(prose.clauseAt(look.start).start, clauses[0].end), ...clauses],
    },
  ];
}

/** Whatever was found, a line that has both the claim and the checking of it has the outcome too. */
function outcomeTies(prose: Prose, claim: Span, look: Phrase): Tie[] {
  const clause = prose.clauseAt(look.start);
  if (clause.end === clause.sentence.end || MENTIONS.test(look.text)) return [];
  const anchor = prose.clauses[clause.index + 1];
  const unless = (draft: Draft): boolean => !draft.touches(claim) || draft.end > clause.end;
  return [{ rule: 'hanging', scope: look, anchor, unless }];
}

/** What the passage tells as fact and then takes back. Where it has a plain rebuttal, that says better what is false. */
export function secondLookTies(prose: Prose, rebuttals: Rebuttal[]): Tie[] {
  if (rebuttals.length > 0) return [];
  const upTo = (end: number): Span => span(Math.max(0, end - CLAIM_REACH), end);
  return [
    ...prose.find(SECOND_LOOKS).flatMap((look) => {
      const { start, sentence } = prose.clauseAt(look.start);
      const claim = upTo(MENTIONS.test(look.text) ? start : sentence.start);
      const findings = findingsAfter(prose, look);
      return findings.length > 0 ? tiesOf(prose, claim, look, findings) : outcomeTies(prose, claim, look);
    }),
    ...prose
      .find(TAKES_BACK)
      .flatMap((words) => tiesOf(prose, upTo(prose.clauseAt(words.start).start), words, [words])),
    ...prose
      .find(VERDICTS)
      .flatMap((verdict) =>
        tiesOf(prose, span(prose.clauseAt(verdict.start).sentence.start, verdict.start), verdict, [verdict]),
      ),
  ];
}
