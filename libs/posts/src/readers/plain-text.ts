import type { Entry } from './entry.js';
import { linesOf } from './text-stream.js';

const DETAIL = /^(微博位置|发布时间|点赞数|转发数|评论数|发布工具|用户昵称)[:：]\s*(.*)$/;
const COUNTS = /^点赞数[:：]\s*(\d+)\s*转发数[:：]\s*(\d+)\s*评论数[:：]\s*(\d+)\s*$/m;
const END_OF_PROFILE = /^(?:原创)?微博内容[:：]\s*$/;
const NUMBER = /^\d+:/;

export const isSpiderText = (head: string): boolean =>
  /^发布时间[:：].*\s+点赞数[:：]/m.test(head) || COUNTS.test(head);

/** One post a line. */
export async function* readLines(text: AsyncIterable<string>): AsyncGenerator<Entry> {
  for await (const { line, place } of linesOf(text)) {
    if (line.trim()) yield { place, value: { text: line.trim() } };
  }
}

/**
 * weiboSpider's TXT: a profile, then each post's text and its labelled details, which end with 发布工具.
 * Until 2020 it numbered the posts and put their counts on one line, and at first that line was the last.
 */
export async function* readSpiderText(text: AsyncIterable<string>): AsyncGenerator<Entry> {
  let details: Record<string, string | undefined> = {};
  let lines: string[] = [];
  let start = '';
  let hasCountLine = false;
  let isNumbered: boolean | undefined;
  function* finishPost(): Generator<Entry> {
    const { 用户昵称, 发布时间, 点赞数, 转发数, 评论数 } = details;
    const written = lines.join('\n').trim();
    if (written || 发布时间) {
      isNumbered ??= hasCountLine && NUMBER.test(written);
      const 微博正文 = isNumbered ? written.replace(NUMBER, '').trim() : written;
      yield { place: start, value: { 微博正文, 用户昵称, 发布时间, 点赞数, 转发数, 评论数 } };
    }
    [details, lines, start, hasCountLine] = [{ 用户昵称 }, [], '', false];
  }
  for await (const { line, place } of linesOf(text)) {
    const [, label, detail] = DETAIL.exec(line.trim()) ?? [];
    if (hasCountLine && !label && line.trim()) yield* finishPost();
    if (line.trim()) start ||= place;
    const [counts, 点赞数, 转发数, 评论数] = COUNTS.exec(line.trim()) ?? [];
    if (counts) [details, hasCountLine] = [{ ...details, 点赞数, 转发数, 评论数 }, true];
    else if (label) details[label] = detail;
    else if (END_OF_PROFILE.test(line)) [lines, start] = [[], ''];
    else if (lines.length > 0 || line.trim()) lines.push(line.trimEnd());
    if (label === '发布工具') yield* finishPost();
  }
  yield* finishPost();
}
