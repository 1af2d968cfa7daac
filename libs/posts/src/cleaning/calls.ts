// Closed lists of words, since 转发谣言者被拘 and 点击链接后被骗 are news.

const PLEASE = '(?:请|快来?|速|赶紧|一起|建议|欢迎|果断|紧急|骄傲|支持|此刻，?)';
const SHARE = '(?:转[发起存走需藏扩]?|扩散|收藏|周知|速看)';
const SHARE_MORE = `(?:${SHARE}|提醒|关注|分享|学习|了解|试试|起来|备用|传递|支持|祝贺|致敬|祝福|加油|点赞|评论|接力|吧)`;
const WHOM =
  '(?:给|提醒|告诉)(?:你?身边的?|有?需要的|你?关心的|更多)?(?:人|TA|ta|家人|父母|爸妈|朋友|亲友|小伙伴)们?吧?';
/** 转发周知, 快转给身边的人 */
export const CALL_TO_SHARE = `${PLEASE}{0,2}${SHARE}${SHARE_MORE}{0,3}(?:${WHOM})?`;

const DETAILS = '(?:更多|详细|具体|完整)?(?:详情|内容|信息|精彩|报道|全文){1,2}';
const GO = '(?:戳|点击|点开|扫码|详见|查看|见|看|阅读)';
const WHERE = '(?:下方|下面|文末|这里?|此处|视频|链接|原文|全文|[长下大组]?图片?|直播|更多|评论区|[↓→])';
const WHY = `(?:一起)?(?:查看|了解|观看|围观|学习|阅读|获取|关注|看看?|长知识|报名|揭秘)(?:一下|更多|详情|全文)?`;
/** 戳视频↓, 详情请点击下方链接查看 */
export const CALL_TO_CLICK = `(?:(?:${DETAILS}[，,]?${PLEASE}?${GO}${WHERE}{0,3}|${PLEASE}?(?:戳|点击|点开)${WHERE}{1,3}|点击(?=查看|了解)|详见${WHERE}{1,2}|详戳)(?:，?${WHY})?)`;

/** What introduces a list of other posts' hashtags. */
export const MORE_NEWS = '戳?(?:更多|相关|其他)(?:热点|精彩)?(?:消息|新闻|热点|资讯|话题|阅读)戳?';
