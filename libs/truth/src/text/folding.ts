/** The traditional characters of the word lists, each before its simplified form. */
const VARIANTS =
  '沒没無无別别絕绝難难認认險险麼么擬拟計计劃划畫画預预慮虑準准備备試试圖图議议籲吁應应該该據据說说傳传許许' +
  '將将謊谎稱称號号網网聞闻謠谣報报舉举質质訴诉聲声發发實实屬属闢辟虛虚純纯烏乌誤误讀读擺摆編编偽伪係系會会' +
  '為为爲为測测評评責责覺觉斷断張张擔担專专師师員员學学長长經经濟济記记數数顯显們们這这對对針针於于關关隨随' +
  '雖虽儘尽盡尽僅仅從从後后時时間间與与給给讓让則则過过約约達达較较萬万億亿兩两幾几餘余負负點点個个歲岁噸吨' +
  '條条輛辆臺台場场項项戶户週周鐘钟內内來来開开現现並并卻却還还須须當当萬万處处獲获導导嗎吗請请問问徵征見见' +
  '屆届規规駁驳銷销棄弃敗败終终審审證证確确調调査查況况訊讯頭头體体媽妈爺爷孫孙兒儿親亲婦妇機机醫医護护總总' +
  '縣县區区廳厅廠厂樓楼漲涨虧亏減减幣币歐欧鎊镑價价額额滿满暫暂緩缓遲迟擊击懷怀詞词麼么夠够極极詢询變变續续' +
  '錯错誰谁樣样裡里裏里兇凶駕驾幹干託托稅税團团隊队東东軍军黨党國国業业產产購购買买賣卖轉转純纯闡阐釋释嚴严';
const SIMPLIFIED = new Map(VARIANTS.match(/../g)!.map((pair) => [pair[0], pair[1]]));
const FOLDED = new RegExp(`[${[...SIMPLIFIED.keys()].join('')}０-９\\u{10000}-\\u{10ffff}]`, 'gu');

/** Private characters that stand for the parts of an emoji. */
export const PICTURE = '\ue000';
export const SKIN_TONE = '\ue001';
export const FLAG_HALF = '\ue002';

function standIn(character: string): string {
  if (character.length === 1) return SIMPLIFIED.get(character) ?? character.normalize('NFKC');
  if (/\p{RI}/u.test(character)) return FLAG_HALF;
  if (/[\p{EMod}\u{e0020}-\u{e007f}]/u.test(character)) return SKIN_TONE;
  // A rare ideograph keeps an identity of its own, so that two of them are no repeat.
  if (/[\p{L}\p{N}]/u.test(character))
    return String.fromCharCode(0x3400 + (character.codePointAt(0)! % 0x1900));
  return PICTURE;
}

/** The text as the word lists spell it, with one code unit for each code point, so that a match's index is a position. */
export const fold = (text: string): string => text.replace(FOLDED, standIn);
