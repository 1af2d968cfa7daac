/** The traditional characters of the word lists, each before its simplified form. */
const VARIANTS =
  '萬万與与專专業业東东絲丝兩两嚴严喪丧個个箇个臨临爲为舉举麼么義义烏乌書书瞭了爭争於于虧亏產产畝亩親亲' +
  '億亿僅仅從从們们價价彷仿衆众夥伙會会傳传傷伤僞伪體体餘余脩修償偿兒儿剋克關关養养內内軍军決决況况準准' +
  '淩凌減减幾几憑凭齣出擊击劃划則则創创刪删別别彆别製制勸劝辦办動动區区醫医韆千昇升單单佔占盧卢卻却廠厂' +
  '廳厅釐厘縣县雙双發发髮发隻只祇只臺台檯台颱台號号籲吁閤合衕同後后嚮向曏向嗎吗噸吨聽听員员週周賙周響响' +
  '噓嘘迴回團团糰团國国圖图圓圆場场塊块聲声處处備备伕夫頭头奪夺媽妈孃娘嬰婴孫孙學学牠它實实審审傢家對对' +
  '尋寻導导將将爾尔嘗尝嚐尝盡尽儘尽侷局層层屆届屬属歲岁幣币佈布帥帅師师帶带蓆席幫帮幹干乾干並并併并倖幸' +
  '廣广庫库應应廢废開开棄弃張张強强當当噹当徵征憶忆憂忧唸念懷怀態态慫怂總总惡恶噁恶懸悬戰战戶户纔才託托' +
  '釦扣擴扩掃扫揚扬摺折護护報报牴抵擔担擬拟損损據据攝摄擺摆襬摆敵敌數数斷断無无舊旧時时暱昵顯显晉晋暫暂' +
  '機机殺杀條条來来闆板極极構构標标樣样覈核夢梦樓楼橫横歐欧慾欲毆殴畢毕湯汤沒没氾泛汎泛註注測测塗涂漲涨' +
  '遊游滿满瀕濒點点爛烂熱热爺爷獨独貓猫環环現现電电瘋疯監监確确禮礼離离俬私種种祕秘稱称窮穷窩窝筆笔籌筹' +
  '籤签簽签簡简類类係系繫系紅红約约級级紀纪純纯線线練练終终紹绍經经結结給给絡络絕绝統统緩缓編编縫缝縮缩' +
  '網网罰罚羣群職职聯联脅胁揹背勝胜鬍胡衚胡腳脚脫脱緻致獲获穫获慮虑虛虚雖虽錶表裝装見见觀观規规視视覺觉' +
  '譽誉計计訂订認认讓让議议記记講讲許许訛讹論论設设訪访證证証证評评識识詐诈訴诉診诊試试話话該该誣诬誤误' +
  '說说請请諾诺讀读課课誰谁調调談谈謀谋謊谎謂谓謠谣謙谦謹谨謬谬譜谱負负責责敗败質质貪贪購购資资賠赔贊赞' +
  '讚赞車车轉转輪轮輕轻載载較较輔辅輛辆輯辑輸输辭辞闢辟辯辩達达過过運运還还這这進进遠远違违遲迟適适遞递' +
  '遺遗鄰邻醞酝釀酿釋释裏里鑑鉴鑒鉴針针鍼针鍾钟鐘钟鈡钟銀银銷销鏽锈錯错錫锡鎮镇鎊镑鏢镖長长門门閉闭問问' +
  '間间聞闻隊队際际險险隨随隱隐難难僱雇麪面韓韩頁页頃顷項项順顺須须鬚须顧顾預预領领頻频顆颗題题顏颜風风' +
  '飛飞飲饮飼饲馬马駁驳駕驾騎骑騙骗鮮鲜龍龙為为裡里';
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
  // A rare ideograph keeps an identity of its own, so that two of them do not match.
  if (/[\p{L}\p{N}]/u.test(character))
    return String.fromCharCode(0x3400 + (character.codePointAt(0)! % 0x1900));
  return PICTURE;
}

/** The text as the word lists spell it, with one code unit for each code point, so that a match's index is a position. */
export const fold = (text: string): string => text.replace(FOLDED, standIn);
