import { expect, it } from 'vitest';
import { SummaryRules } from './summary-rules.js';

const POST =
  '11月25日，iPhone15售价3.5万元，销量100000台，涨8%，吸引3000多万人，《协议》渐渐落地👨‍👩‍👧，利润增长-6.8%，产量三十二万五千吨，3-5天到货，冷冷的天，买买买';

function canWrite(summary) {
  const rules = new SummaryRules(POST);
  let text = '';
  return (
    [...summary].every((character) => rules.allow((text += character), character.length)) &&
    rules.allowEnd(text)
  );
}

it.each([
  'iPhone15售价3.5万元',
  '销量100000台涨8%',
  '3000多万人关注',
  '“《协议》”渐渐落地',
  '11月25日，落地👨‍👩‍👧',
  '25,销量涨',
  '利润增长-6.8%',
  '产量三十二万五千吨',
  '5天到货',
  '一项协议千万别忘',
  '冷冷的天买买买',
])('lets %s be written', (summary) => expect(canWrite(summary)).toBe(true));

it.each([
  ['a number cut short', '销量1000台'],
  ['a number without its fraction', '售价3万元'],
  ['a number without its magnitude', '售价3.5元'],
  ['a percentage without its sign', '销量涨8'],
  ['a number without its minus sign', '利润增长6.8%'],
  ['a minus sign that was a dash', '销量-5天'],
  ['a Chinese number without its end', '产量三十二万吨'],
  ['a Chinese number without its start', '产量五千吨'],
  ['one numeral of a Chinese number', '产量三吨'],
  ['a Chinese number with another unit', '产量三十二万五千元'],
  ['a doubled character a third time', '冷冷冷的天'],
  ['two numbers joined', '售价11.25'],
  ['a number with another unit', '售价25元'],
  ['a Latin word cut short', 'iPhone售价'],
  ['a Latin word in another case', 'iphone15售价'],
  ['part of an emoji', '落地👨'],
  ['an open bracket', '签署《协议'],
  ['a bracket that closes nothing', '签署协议》'],
  ['crossed brackets', '“《协议”》'],
  ['empty quotes', '签署“”协议'],
  ['a repeated phrase', '协议落地后协议落'],
  ['a doubled word', '销量销量涨'],
  ['a doubled character', '销销量涨'],
  ['a final comma', '协议落地，'],
  ['a leading comma', '，协议落地'],
])('refuses %s', (_, summary) => expect(canWrite(summary)).toBe(false));
