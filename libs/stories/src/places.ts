import { hash } from './hash.js';

/** Each group is one region: a province with its large cities, or a country. */
const REGIONS =
  `北京 天津 上海 重庆 香港 澳门 河北,石家庄,唐山,保定 山西,太原 辽宁,沈阳,大连 吉林,长春 黑龙江,哈尔滨
  江苏,南京,苏州,无锡,徐州,常州,南通 浙江,杭州,宁波,温州 安徽,合肥 福建,福州,厦门,泉州 江西,南昌 山东,济南,青岛,烟台
  河南,郑州,洛阳 湖北,武汉 湖南,长沙 广东,广州,深圳,东莞,佛山,珠海 海南,三亚 四川,成都 贵州,贵阳 云南,昆明 陕西,西安
  甘肃,兰州 青海,西宁 台湾,台北 内蒙古,呼和浩特 广西,南宁,桂林 西藏,拉萨 宁夏,银川 新疆,乌鲁木齐
  美国 英国 法国 德国 日本 韩国 朝鲜 俄罗斯 乌克兰 印尼,印度尼西亚 印度 伊朗 以色列 意大利 西班牙 加拿大 墨西哥 巴西 阿根廷
  智利 澳大利亚 新西兰 泰国 越南 缅甸 菲律宾 马来西亚 新加坡 巴基斯坦 阿富汗 土耳其 埃及 南非`.split(/\s+/);
const REGION_OF = new Map(
  REGIONS.map((region) => region.split(',')).flatMap((names) => names.map((name) => [name, hash(names[0])])),
);
const NAMES = new RegExp(`(?:${[...REGION_OF.keys()].join('|')})(?!时间)`, 'g');
/** A city's own rule often shares its words with the nation's. */
const ONLY_ONE_PLACED = 0.65;

/** The regions that a text names. */
export const placesOf = (text: string): number[] => [
  ...new Set(text.match(NAMES)?.map((name) => REGION_OF.get(name)!)),
];

/** Warnings, earthquakes and case counts are told in one wording everywhere: only the place tells two apart. From 0 to 1. */
export function agreementOf(some: number[], others: number[]): number {
  if (some.length === 0 || others.length === 0) return some.length === others.length ? 1 : ONLY_ONE_PLACED;
  return Number(some.some((place) => others.includes(place)));
}
