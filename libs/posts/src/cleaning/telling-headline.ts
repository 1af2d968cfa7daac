import { CALL_TO_SHARE } from './calls.js';
import { mayDeny } from './doubt.js';

const BAR = '\\s?[|｜丨]\\s?';
/** Only these go: another prefix may be a speaker or a verdict, as in 锐评｜ and 辟谣｜. */
const NEUTRAL_PREFIX = new RegExp(
  `^(?:独家|视频|独家视频|快讯|最新|突发|重磅|关注|组图|现场|权威发布|最新消息|(?:正在)?直播(?=！.{10})|[^|｜丨]{2,4}(?:最前线|首发|快讯))(?:${BAR}|[：！])`,
);
const LEADING_CALL = new RegExp(`^(?:${CALL_TO_SHARE}[！!，]\\s?){1,3}`);
const TRAILING_CALL = new RegExp(
  `(?:[\\s，]|(?<=[！!？]))${CALL_TO_SHARE}(?:[！!](?:[^！!，\\d]{1,7}[！!]){0,2})?$`,
);

/** Columns that bring no news, whatever follows their name. */
const COLUMN =
  /^.{0,6}(?:夜读|早安|晚安|早读|小调查|微?互动|考考你|聊一聊|投票|抽查|每日.{1,3}|盘点|日签|早报|晚报|早知道|知多少|talk)(?:$|[\s：:，,！|｜丨·])|^(?:正在)?慢?直播.{0,2}[！：|｜丨]/;
const QUESTION =
  /[？?]$|[吗呢]$|为什么|为何|为啥|如何|怎[么样]|什么|[有是去在]哪|哪[些个里儿一]|有多(?![名人个家地次处位项种])|多少|啥|是否|谁[是的在]|几何$/;
/** Speaks to the reader, wishes or urges. */
const APPEAL =
  /你|^(?:愿|请|别|让|祝|致敬|送别$|纪念.{2,6}$|一起|快|来[看晒听]|看|听|记住|守护|喜迎|欢迎|期待|收好|速查|见证)|一起(?:来|看|听|接|为|迎|发|云|学)|发条微博|转[发存起给]|看过来|请[查收]|加油$|快乐$|吧$|我们的?$/;
/** Promises the news, or names a genre, without telling any. */
const TEASER =
  /这(?:些|[\d一二两三四五六七八九十几]+[个种类点件幕天些大句招声份]|[样么个份首段是才])|一[组张]?图|一段|一文|[\d一三]+(?:张图|分钟|秒)(?:回顾|看|揭秘|了解|读|带)|[\d一]+组数|数读|[看读]懂|回顾|速览|重温|必[备做看游]|航拍|揭秘|盘点|一览|合[集辑]|干货|攻略|秘[籍诀]|技巧|[小冷涨学]知识|常识|就对了|^[\d几]+[种个招句步].{0,4}[，方法]|\d[种个大].{0,4}(?:习惯|信号|表现|标志|方法|误区)|^[他她它]们?|^[^，]{0,4}(?:专访|对话)|(?:手册|指南|笔记|模板|画面|视频|影像|瞬间|样子|模样|故事|记录|摘录|分析|解读|问答|对比|后续|情况|消息|发布会|直播|大赛|活动|通告|公告|通知|答记者问|篇|MV|rap|[宣纪][传录]片|汇总|排名|时间[线表]|[战播快赛]报|快讯|名?场面|操作|现状|[季节展]|说明书|业绩|成本)$/;
/** A proverb's shape. */
const MAXIM = /人生|才[是能会]|不负|所谓[^，]{1,4}，|时光|岁月|生活的|最好的|就不怕|[^，]{2,8}，就在/;
const EVENT =
  /\d(?:[%万亿千百余多例人名个元岁只家起次死伤级米吨]|月\d|[日时]起)|[称说曝被将已致获遭超达破涨跌增降死伤亡罚判捕拘查救捐批拒赔停夺胜负]|成[为功立]|回应|通报|发[布现生射行放声文]|宣布|官宣|表示|否认|辟谣|道歉|致歉|去世|逝世|建议|要求|提醒|呼吁|启动|开[通幕放启学考始]|举[行办]|上[市线映]|推出|出[台现炉]|实施|完成|确[定认诊]|取消|恢复|当选|卸任|辞|起诉|约谈|曝光|亮相|抵达|回[国归家信]|落[马网幕]|定档|首[飞发播秀]|公[布开]|签|进入|来袭|开售|起火|爆炸|复[工产课]|清零|修改|新增|强调/;

const lettersIn = (text: string): number => text.match(/[a-zA-Z]+|\d+|\p{L}/gu)?.length ?? 0;
/** "Somebody says that": what follows is reported, even if it is a question or a wish. */
const REPORTS =
  /^[^，？?：]{1,16}?(?:回应|通报|表示|[^名人堪号]称|[^小据传听来]说|质问|怒怼|批|建议|呼吁|辟谣|否认|发声)[^？?]{4}/;

function statesFact(sentence: string, isWhole: boolean): boolean {
  const letters = lettersIn(sentence);
  if (letters < 6) return false;
  if (REPORTS.test(sentence) && !/[？?]$/.test(sentence)) return true;
  const [claim] = sentence.split(/[：“]/);
  const own = lettersIn(claim) >= 8 ? claim : sentence;
  if ([QUESTION, APPEAL, TEASER].some((pattern) => pattern.test(own))) return false;
  if (EVENT.test(sentence)) return !MAXIM.test(own) || /\d/.test(own);
  // With no word of an event, a short line is a topic, and a balanced one a slogan.
  const longest = Math.max(...sentence.split(/[，,\s]/).map(lettersIn));
  return (
    longest >= (isWhole && longest === letters ? 8 : 11) &&
    !MAXIM.test(sentence) &&
    !/^[^，：]*的[^，：]{1,5}$/.test(sentence)
  );
}

/** With no event, a long enough statement still names its subject better than the body's words do. */
function namesSubject(sentence: string): boolean {
  return (
    lettersIn(sentence) >= 11 && ![QUESTION, APPEAL, MAXIM, /^这/].some((pattern) => pattern.test(sentence))
  );
}

/** The headline as a list should show it, or undefined when it does not tell the news. Only deletes. */
export function tellingHeadline(headline: string): string | undefined {
  const shown = headline
    .replace(NEUTRAL_PREFIX, '')
    .replace(LEADING_CALL, '')
    .replace(TRAILING_CALL, (call) => (mayDeny(call) ? call : ''))
    .trim();
  if (COLUMN.test(shown)) return undefined;
  const sentences = shown.split(/(?<=[？?])|[！!。|｜丨]/).map((sentence) => sentence.trim());
  const firstClauses = sentences.map((sentence) => sentence.split(/[，,]|(?<!\w) (?!\w)/)[0]);
  // A fact may be followed by a question or an appeal: 南方多地出现日晕，你看到了吗？
  const tells =
    sentences.some((sentence) => statesFact(sentence, sentence === shown) || namesSubject(sentence)) ||
    firstClauses.some((clause) => lettersIn(clause) >= 8 && statesFact(clause, false));
  return tells ? shown : undefined;
}
