import { openSegmenters } from '#lattice';
import { preparePost } from '../prepare-post.js';
import type { PreparedPost, WithText } from '../types.js';

const TEXT =
  '市交通局今天宣布，连接老城区和高铁站的地铁新线将于下月开通，全程设有十八座车站，沿线居民的通勤时间可以缩短一半。' +
  '开通初期，列车从早上六点运行到晚上十一点，高峰时段每四分钟一班，票价与现有线路相同。' +
  '为了方便换乘，公交公司同时调整了周边线路的走向，并在主要站点增设了自行车停放区。' +
  '有关部门表示，将根据客流的变化和市民的意见，继续完善运营方案。';

let sample: Promise<WithText<PreparedPost>> | undefined;

/** An ordinary post that fills the model's window. A model that fails on it is broken. */
export function samplePost(): Promise<WithText<PreparedPost>> {
  const post = { text: TEXT };
  return (sample ??= openSegmenters().then((segmenters) => ({ ...preparePost(post, segmenters), post })));
}
