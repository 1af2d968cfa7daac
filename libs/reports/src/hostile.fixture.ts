/** Texts that try to mention, link or mark up. */
export const HOSTILE = [
  '<at user_id="all">所有人</at> <@all> @所有人 @all @13800000000',
  '[点我](https://evil.example/a) ![图](http://evil.example/b.png) <https://evil.example>',
  '见 www.evil.com、evil.cn/x、//evil.com、10.0.0.1/a、邪恶.中国 或 mailto:a@evil.com',
  '完\n# 标题\n> 引用\n- 列表\n\n---\r\nBcc: x@evil.com',
  '**粗** _斜_ `码` ~~删~~ <font color="warning">红</font> | 表 | \\',
  '<script>alert(1)</script><img src=x onerror=alert(1)> ]]> &lt;b&gt; &#64;all',
  '# 开头',
  '- 开头',
  '1. 开头',
  '\u0000\u001b[31m\u202e\ufffe\ud800反转',
];

export const itemOf = (fields = {}) => ({
  story_id: 1,
  reason: 'new',
  title: '地铁新线今天开通',
  summary: '新线开通',
  url: 'https://weibo.example/1/abc',
  source: 'weibo',
  post_id: '1',
  author: '市交通局',
  posted_at: '2025-03-01T00:30:00.000Z',
  posts: 3,
  authors: 2,
  tone: 'neutral',
  denial: null,
  excerpt: null,
  ...fields,
});

/** A story with this text in every field that a stranger writes. */
export function itemWith(text, fields = {}) {
  const post = { title: text, summary: text, author: text, source: text, post_id: text, url: null };
  return itemOf({
    ...post,
    excerpt: text,
    posts: 1,
    tone: null,
    denial: itemOf(post),
    more: [itemOf(post)],
    ...fields,
  });
}
