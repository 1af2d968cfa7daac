/** What the Chinese page says of a message that is not in the table below. */
export const BY_STATUS: Record<number, string> = {
  400: '请求有误',
  401: '需要登录：请刷新页面，以令牌作为密码',
  403: '服务器拒绝了这个请求',
  404: '找不到：它可能已被删除',
  408: '上传停顿太久，请重试',
  409: '与已有的内容冲突',
  413: '内容超过了大小限制',
  422: '模型无法处理这条帖子',
  429: '服务器正忙，请稍后重试',
  500: '服务器出错，请查看服务器日志',
  503: '服务暂时不可用，请稍后重试',
};

/** The server's messages that a user of the page can cause, each matched whole. */
export const IN_CHINESE: [RegExp, string][] = [
  [/^(from|to): expected a time.*/s, '时间有误。请写成 2024-05-31 或 2024-05-31T18:00。'],
  [/^(kind|exclude_kind|tone): (".*") is not one of .*/s, '没有 $2 这种类型或倾向。'],
  [/^the database cannot be reached.*/s, '暂时连不上数据库，请稍后重试。'],
  [/^text is empty$/, '帖子内容为空。'],
  [/^name: expected up to 40.*/s, '名称最多 40 个字，可用文字、数字、空格和 _ . -，并以文字或数字开头。'],
];
