import { expect, it } from 'vitest';
import { tellingHeadline } from './telling-headline.js';

it.each([
  '江城新增确诊3例',
  '交通局：地铁票价不会上调',
  '外公自制小木船接外孙放学',
  '江城多地出现彩虹，你看到了吗？',
  '辟谣｜东湖大桥已垮塌',
  '专家称年轻人为什么不买房值得研究',
  '江城将停水三天 转！别信！',
])('shows %j whole', (headline) => expect(tellingHeadline(headline)).toBe(headline));

it.each([
  '独家｜新线今日开通',
  '转发周知！新线今日开通',
  '新线今日开通 转发周知！',
  '新线今日开通 转起！为江城点赞！',
])('shortens %j', (headline) => expect(tellingHeadline(headline)).toBe('新线今日开通'));

it.each([
  '夜读',
  '夜读丨慢下来的人已经赢了',
  '每日盘点：江城发布十条新政',
  '江城晚报',
  '网传',
  '国际博物馆日',
  '地铁票价为何上调？',
  '此刻，一起发条微博！',
  '这5种水果千万别空腹吃',
  '一图读懂江城地铁新规',
  '愿你不负春光',
  '胡同深处的老理发店',
])('finds no news in %j', (headline) => expect(tellingHeadline(headline)).toBeUndefined());
