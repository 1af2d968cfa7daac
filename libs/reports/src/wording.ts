import type { AlertItem, Language } from '#contracts';

export interface Wording {
  alerts(stories: number): string;
  brief: string;
  test: string;
  tested: string;
  reasons: Record<AlertItem['reason'], string>;
  tones: Record<NonNullable<AlertItem['tone']>, string>;
  spread(posts: number, authors: number): string;
  reach(count: number): string;
  period(from: string, to: string): string;
  totals(posts: number, stories: number, shown: number): string;
  noPosts: string;
  truncated: string;
  query(query: string): string;
  /** What goes before a post's author. */
  source: string;
  excerpt(text: string): string;
  /** The text of a link to a post. */
  post: string;
}

const counted = (count: number, one: string, many = `${one}s`): string =>
  `${count} ${count === 1 ? one : many}`;

export const WORDING: Record<Language, Wording> = {
  zh: {
    alerts: (stories) => `${stories} 个事件`,
    brief: '简报',
    test: '测试消息',
    tested: '此渠道已接通，这项关注的提醒会发到这里。',
    reasons: { new: '【新】', surge: '【升温】', denial: '【辟谣】' },
    tones: { positive: '正面', neutral: '中性', negative: '负面' },
    spread: (posts, authors) => `${posts} 条帖子 · ${authors} 位作者`,
    reach: (count) => `转评赞 ${count}`,
    period: (from, to) => `${from} 至 ${to}（北京时间）`,
    totals: (posts, stories, shown) =>
      `共 ${posts} 条帖子，${stories} 个事件${shown < stories ? `，以下是前 ${shown} 个` : ''}。`,
    noPosts: '这段时间没有相关帖子。',
    truncated: '帖子过多，只统计了其中最新的部分。',
    query: (query) => `检索式：${query}`,
    source: '来源：',
    excerpt: (text) => `原文：“${text}”`,
    post: '原帖',
  },
  en: {
    alerts: (stories) => counted(stories, 'story', 'stories'),
    brief: 'brief',
    test: 'test message',
    tested: "This channel works, and the watch's alerts will come here.",
    reasons: { new: 'New: ', surge: 'Surging: ', denial: 'Denial: ' },
    tones: { positive: 'positive', neutral: 'neutral', negative: 'negative' },
    spread: (posts, authors) => `${counted(posts, 'post')} · ${counted(authors, 'author')}`,
    reach: (count) => `reach ${count}`,
    period: (from, to) => `${from} to ${to}, Beijing time`,
    totals: (posts, stories, shown) =>
      `${counted(posts, 'post')} in ${counted(stories, 'story', 'stories')}${shown < stories ? `; the top ${shown} follow` : ''}.`,
    noPosts: 'No post of this period matches.',
    truncated: 'There were more posts: only the newest were counted.',
    query: (query) => `Query: ${query}`,
    source: 'from ',
    excerpt: (text) => `In the post: “${text}”`,
    post: 'post',
  },
};
