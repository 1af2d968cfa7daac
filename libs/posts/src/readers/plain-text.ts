import type { Entry } from './entry.js';
import { linesOf } from './text-stream.js';

const DETAIL = /^(微博位置|发布时间|点赞数|转发数|评论数|发布工具|用户昵称)[:：]\s*(.*)$/;
const END_OF_PROFILE = /^(?:原创)?微博内容[:：]\s*$/;

export const isSpiderText = (head: string): boolean => /^发布时间[:：].*\s+点赞数[:：]/m.test(head);

/** One post a line. */
export async function* readLines(text: AsyncIterable<string>): AsyncGenerator<Entry> {
  for await (const { line, place } of linesOf(text)) {
    if (line.trim()) yield { place, value: { text: line.trim() } };
  }
}

/** weiboSpider's TXT: a profile, then each post's text and its labelled details, which end with 发布工具. */
export async function* readSpiderText(text: AsyncIterable<string>): AsyncGenerator<Entry> {
  const details = new Map<string, string>();
  let lines: string[] = [];
  let start = '';
  function* finishPost(): Generator<Entry> {
    const value = {
      text: lines.join('\n').trim(),
      author: details.get('用户昵称'),
      date: details.get('发布时间'),
    };
    if (lines.length > 0) yield { place: start, value };
    lines = [];
    details.delete('发布时间');
  }
  for await (const { line, place } of linesOf(text)) {
    const [, label, detail] = DETAIL.exec(line.trim()) ?? [];
    if (label) details.set(label, detail);
    else if (END_OF_PROFILE.test(line)) lines = [];
    else if (lines.length > 0) lines.push(line.trimEnd());
    else if (line.trim()) [lines, start] = [[line.trimEnd()], place];
    if (label === '发布工具') yield* finishPost();
  }
  yield* finishPost();
}
