import { expect, it } from 'vitest';
import { cleanPost } from './clean-post.js';
import { fingerprintText } from './fingerprint.js';

const BODY = '今天上午，江城东湖大桥因货车超载发生垮塌，两侧道路已经封闭，救援正在进行。';
const POST = `【东湖大桥垮塌】${BODY}`;
const STUB = '详情请点击下方链接查看';
const of = (post: string): string => fingerprintText(cleanPost(post), post);

it.each([
  BODY,
  `#江城#${BODY}[心]`,
  POST,
  `转发微博//@甲:${POST}`,
  `哈哈//@乙:转发//@甲:${POST}`,
  `太可怕了吧这也//@甲:${POST}`,
])('is the cleaned text for %j', (post) => expect(of(post)).toBe(BODY));

it.each([
  [`这是谣言//@甲:${POST}`, POST],
  [`转发微博//@乙:没这回事//@甲:${POST}`, POST],
  [`#辟谣#${BODY}`, BODY],
  [`【网传】${BODY}`, BODY],
  [`【东湖大桥未垮塌】${BODY}`, POST],
  [`【西山隧道今日通车】${BODY}`, POST],
  [`【西山隧道今日通车】${STUB}`, `【东湖大桥今日封闭】${STUB}`],
  [`【通知】${STUB}`, `【公告】${STUB}`],
  [`#西山隧道#${STUB}`, `#东湖大桥#${STUB}`],
  [`${STUB} http://t.cn/a1`, `${STUB} http://t.cn/b2`],
  ['更多新闻 #甲队夺冠#', '更多新闻 #乙剧定档#'],
  ['[心]', '[赞]'],
])('tells %j from %j', (one, other) => expect(of(one)).not.toBe(of(other)));
