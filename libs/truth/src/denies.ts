import { fold } from './text/folding.js';
import { anyOf, HEARSAY, NOT_NEGATED } from './text/lexicon.js';

/** Narrower than the guards' DENIAL, which must also catch 荒谬 or 骗局 in any sense. */
const VERDICT = new RegExp(
  NOT_NEGATED +
    anyOf(`不实(?![用际施行现在惠]|[信消]息|言论|内容|报道|传[言闻]) (?:不|并非|均非)属实 失实 (?<![一每本今][周日月])辟谣(?!平台|榜) 子虚乌有
      [系是为属]网?络?(?:谣言|谣传|误传|造谣|假消息|假新闻|(?:虚假|不实)(?:[消信]息|言论|内容|报道|传[言闻]))
      (?:没有|并无|绝无|查无|无)此事 没有?这回事 与事实(?:严重)?不符 不是真的(?![一-鿿])
      [系为属][一-鿿A-Z]{0,6}?(?:摆拍|编造|捏造|杜撰|伪造|合成|P图|自导自演) 承认(?:摆拍|编造|造谣)
      (?:消息|说法|传[言闻]|视频|图片|截图|通知)[均都]?(?:是假的|为假|有误) [？?！!：:]假的(?![一-鿿])`),
);
const DISOWNED = new RegExp(`${NOT_NEGATED}否(?<![是能与可].)认(?![识为可同真定])`);
/** 网传大桥垮塌，官方回应：通行正常 */
const CONTRADICTED = new RegExp(
  `(?:${HEARSAY}|[？?])[^。]{0,40}?(?:回应|通报|澄清|核实|核查|官方|警方)[^。]{0,20}?` +
    anyOf('并[未没无非] 不存在 从未 (?:未|没有)发生 正常(?![，,]?[的现])'),
);

/** Whether a text gives the verdict that some claim is false, or answers a rumour with its opposite. */
export function callsFalse(text: string): boolean {
  const folded = fold(text);
  return VERDICT.test(folded) || CONTRADICTED.test(folded);
}

/** That, or someone's denial of what is said of them. */
export const denies = (line: string): boolean => callsFalse(line) || DISOWNED.test(fold(line));
