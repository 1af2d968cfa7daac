const DOUBT =
  /谣|不实|失实|不属实|否认|澄清|求证|证伪|存疑|未经?[证核]实|待[证核]实|[网据疯误]传|传[闻言]|^传$|据说|疑似|假的|[是系为太造虚打]假(?![期日])|假(?:消息|新闻|视频|图)|^假[！!。]*$|不是真的|[别勿]信|误[读报导]|乌龙|更正|旧闻|反转|摆拍|杜撰|[编捏伪]造|[Pp]的|(?:AI|ai)(?:生成|合成)|fake/;
const NEGATION =
  /(?<!了)不(?![错愧少])|[没未勿]|并[非无]|绝[非无]|无[此关]|别再?[转传]|真的[吗么]|胡[说扯]|瞎[说扯编]|扯淡|骗人|错[了的误]/;

/** Calls something false, or marks it as hearsay. Cleaning never lets such words vanish. */
export const castsDoubt = (text: string): boolean => DOUBT.test(text);

/** For a remark on another text, where a plain "no" is a denial too. */
export const mayDeny = (remark: string): boolean => DOUBT.test(remark) || NEGATION.test(remark);
