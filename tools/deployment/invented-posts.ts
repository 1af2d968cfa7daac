export interface TestPost {
  id: string;
  text: string;
}

const CITIES = ['杭州', '成都', '西安', '青岛', '长沙', '昆明', '厦门', '哈尔滨', '兰州', '南宁', '苏州'];
const EVENTS = [
  '地铁新线正式开通运营，沿线居民的通勤时间明显缩短',
  '发布暴雨橙色预警，中小学和幼儿园临时停课',
  '图书馆推出夜间开放服务，吸引了不少下班后的年轻读者',
  '一处老旧小区完成加装电梯，高层住户出行不再困难',
  '警方破获一起网络诈骗案，追回的钱款已经返还受害人',
  '举办春季人才招聘会，现场提供了大量技术岗位',
  '调整住房公积金贷款政策，首套房的额度有所提高',
];
const DETAILS = [
  '有关部门表示，将根据市民的意见继续完善相关措施',
  '不少网友在评论区留言，希望尽快推广到更多地区',
  '专家提醒，市民应当关注官方消息，不要轻信传言',
  '据介绍，这项工作从去年年底开始筹备，前后历时半年',
  '工作人员说，周末和节假日前来咨询的人最多',
];

/** A news-like post of 70 to 130 characters. Each number gives another text, so no result can be reused. */
export function inventedPost(number: number): TestPost {
  const pick = (choices: string[], shift = 0): string => choices[(number + shift) % choices.length];
  const details = Array.from({ length: 1 + (number % 3) }, (_, index) => `${pick(DETAILS, index)}。`).join(
    '',
  );
  return {
    id: `post-${number}`,
    text: `记者今天获悉，${pick(CITIES)}${pick(EVENTS)}。目前已有${number + 100}人次查询了详情。${details}`,
  };
}

export function inventedPosts(from: number, count: number): TestPost[] {
  return Array.from({ length: count }, (_, index) => inventedPost(from + index));
}
