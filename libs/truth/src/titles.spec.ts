import { describe, expect, it } from 'vitest';
import { guard } from './posts.fixture.js';
import { allowsTitle, frameOfWhole } from './titles.js';

describe('allowsTitle', () => {
  it.each([
    [true, '【云溪大桥今天通车】今天上午，云溪大桥正式通车，全长三公里。'],
    [true, '【网传云溪大桥垮塌？官方：不实】网传云溪大桥垮塌，交通局回应称消息不实。'],
    [true, '【云溪大桥没有垮塌】网传云溪大桥垮塌，交通局表示大桥没有垮塌，消息不实。'],
    [true, '【青禾市拟延长产假】青禾市拟将产假延长至188天。'],
    [true, '【青禾市新增确诊病例2例】青禾市无新增疑似病例，新增确诊病例2例。'],
    [false, '【云溪大桥垮塌】网传云溪大桥垮塌，交通局回应称消息不实。'],
    [false, '【云溪大桥垮塌】交通局今天回应：该消息不实。'],
    [false, '这是谣言//@云溪同城:【云溪大桥垮塌】今天上午，云溪大桥突然垮塌。'],
    [false, '#辟谣# 【云溪大桥垮塌】今天上午，云溪大桥突然垮塌。'],
    [false, '【星河汽车关闭工厂】星河汽车或将关闭工厂，公司暂未回应。'],
    [false, '【星河汽車關閉工廠】網傳星河汽車關閉工廠，公司尚未回應。'],
  ])('is %s for %s', (allowed, raw) => {
    const { post, passage } = guard(raw);
    expect(allowsTitle(post, passage, post.passages[passage].headline!.text)).toBe(allowed);
  });
});

describe('frameOfWhole', () => {
  it.each([
    ['假的//@云溪同城:云溪大桥垮塌了', '假的'],
    ['【网传】云溪大桥垮塌了', '网传'],
    ['注意安全//@云溪同城:云溪大桥垮塌了', undefined],
    ['已辟谣//@云溪同城:大桥垮塌是谣言', undefined],
  ])('%s', (raw, frame) => {
    const { post, passage } = guard(raw);
    expect(frameOfWhole(post, passage, post.passages[passage].text)?.text).toBe(frame);
  });
});
