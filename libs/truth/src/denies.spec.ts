import { expect, it } from 'vitest';
import { denies } from './denies.js';

it.each([
  '警方：网传大桥垮塌系谣言',
  '该帖系不实信息',
  '公司否认裁员',
  '該消息並非屬實',
  '大桥垮塌？官方回应：通行正常',
  '网传学校停课，教育局回应并未发布通知',
  '这段救人视频系摆拍',
])('takes %s for a denial', (text) => expect(denies(text)).toBe(true));

it.each([
  '网传大桥今晨垮塌',
  '官方：停水通知不是谣言',
  '这款雨伞并不实用',
  '请大家不信谣，不传谣',
  '商家称200元内羽绒服不可信',
  '不可否认，销量在增长',
  '事发后出现大量不实信息',
  '一周辟谣榜',
  '节后地铁运行正常',
])('takes %s for none', (text) => expect(denies(text)).toBe(false));
