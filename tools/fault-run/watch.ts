import assert from 'node:assert/strict';
import type { TestPost } from '../deployment/invented-posts.js';

export const CHANNEL = 'receiver';
const AUTHOR = '值班记者';

/** So unlike that each is a story of its own. */
const TEXTS = [
  '海洋研究所的科考船昨天返回母港，带回了三百多份深海沉积物样品。',
  '省博物馆的青铜器特展本周开幕，其中十二件文物是首次公开展出。',
  '受寒潮影响，北部山区的高速公路路面结冰，四个收费站暂时关闭。',
  '女子排球联赛决赛昨晚结束，主队苦战五局后夺得队史首个冠军。',
  '今年早稻收购价格每公斤上调四分钱，粮库已经腾出仓位准备收粮。',
  '儿童医院新开设了过敏门诊，家长可以提前七天在手机上预约挂号。',
  '天文台观测到一颗新的彗星，预计下个月中旬用肉眼就能够看见。',
  '机场的第二条跑道完成试飞，投入使用后每小时可起降七十架次航班。',
  '湿地保护区迎来首批越冬的候鸟，巡护员已记录到两千多只白鹤。',
];

/** A post that must raise an alert. */
export const watchedPost = (round: number): TestPost & { author: string } => ({
  id: `watched-${round}`,
  text: TEXTS[round],
  author: AUTHOR,
});

export async function addWatch(url: string): Promise<void> {
  const response = await fetch(`${url}/v1/watches`, {
    method: 'POST',
    headers: { 'content-type': 'application/json' },
    body: JSON.stringify({ name: 'fault-run', query: `author:${AUTHOR}`, channels: [CHANNEL] }),
  });
  assert.ok(response.ok, `the watch was refused: ${await response.text()}`);
}
