import { cleanPost, isTrivial } from '../cleaning/clean-post.js';
import { type Fields, isFields } from '../fields.js';
import { htmlToText, isHtml } from '../html.js';
import { MAX_POST_CHARACTERS, PostError } from '../post.js';
import type { ReaderSettings } from './settings.js';

/** What the crawlers and APIs call each part of a post, best first. */
const KNOWN_NAMES = {
  text: 'longText.longTextContent longTextContent text_raw text 微博正文 正文 content 微博内容 内容 文本 full_text',
  id: 'idstr id_str id 微博id note_id post_id mid 编号',
  date: '完整日期 full_created_at created_at create_date_time create_time publish_time posted_at published_at 发布时间 发布日期 日期 时间 date datetime time timestamp',
  author:
    'author.name author screen_name nickname 用户昵称 user.screen_name user.nick_name user.nickname user.name 作者 昵称 博主 用户名 username',
  url: 'url note_url 微博链接 链接 link',
  headline: 'headline',
  reposts: 'reposts',
  comments: 'comments',
  likes: 'likes',
  crawled_at: 'crawled_at',
  extra: 'extra',
  quotedText: 'retweeted_status.text_raw retweeted_status.text retweet.text 源微博正文',
  quotedAuthor: 'retweeted_status.user.screen_name retweet.screen_name 源用户昵称',
  /** Where any of these stands, `source` is the author's phone or app, not ours. */
  crawlerMark: 'reposts_count attitudes_count comments_count mblogid bid mid idstr screen_name user',
  source: 'source',
};
type Part = keyof typeof KNOWN_NAMES;
const FLAGGED = ['text', 'id', 'date', 'author', 'url'] as const;

const plainName = (name: string): string => name.toLowerCase().replace(/[\s_-]/g, '');

function byPlainName(fields: Fields): Map<string, unknown> {
  return new Map(
    Object.entries(fields)
      .map(([name, value]): [string, unknown] => [plainName(name), value])
      .reverse(),
  );
}

function lookUp(fields: Map<string, unknown>, name: string): unknown {
  if (fields.has(name) || !name.includes('.')) return fields.get(name);
  const [outer, ...inner] = name.split('.');
  const nested = fields.get(outer);
  return isFields(nested) ? lookUp(byPlainName(nested), inner.join('.')) : undefined;
}

function asText(value: unknown): unknown {
  const isMarkedUp = typeof value === 'string' && value.length < 20 * MAX_POST_CHARACTERS && isHtml(value);
  return isMarkedUp ? htmlToText(value) : value;
}

/** Finds the parts of a post in a row or a JSON object, whatever the case and spacing of their names. */
export class Columns {
  private readonly names = {} as Record<Part, string[]>;

  constructor(private readonly settings: ReaderSettings) {
    for (const [part, names] of Object.entries(KNOWN_NAMES)) {
      this.names[part as Part] = names.split(' ').map(plainName);
    }
    for (const part of FLAGGED) {
      const chosen = settings[`${part}Column`];
      if (chosen) this.names[part] = [plainName(chosen)];
    }
  }

  /** How many parts of a post a row of cells names; 0 unless one is the text. */
  headerScore(cells: string[]): number {
    const isNamed = (part: Part): boolean => cells.some((cell) => this.names[part].includes(plainName(cell)));
    return isNamed('text') ? FLAGGED.filter(isNamed).length : 0;
  }

  hasText(record: Fields): boolean {
    const fields = byPlainName(record);
    return this.names.text.some((name) => lookUp(fields, name) !== undefined);
  }

  noTextAmong(names: string[]): string {
    const listed = names.slice(0, 30).join(', ').slice(0, 300);
    return `no ${this.settings.textColumn ?? 'text'} among the columns (${listed}): name the right one with --text-column`;
  }

  /** The record in the shape that `acceptPost` takes. */
  toPost(record: Fields): Fields {
    const fields = byPlainName(record);
    const find = (part: Part): unknown => {
      for (const name of this.names[part]) {
        const value = lookUp(fields, name);
        // weiboSpider writes 无 for an empty value.
        if (value != null && value !== '' && (value !== '无' || part === 'text')) return value;
      }
      return undefined;
    };
    const text = withQuote(asText(find('text')), asText(find('quotedText')), find('quotedAuthor'));
    if (text === undefined && !this.hasText(record))
      throw new PostError(this.noTextAmong(Object.keys(record)));
    return {
      text: text ?? '',
      headline: find('headline'),
      id: find('id'),
      author: find('author'),
      url: find('url'),
      created_at: find('date'),
      crawled_at: find('crawled_at'),
      reposts: find('reposts'),
      comments: find('comments'),
      likes: find('likes'),
      extra: find('extra'),
      source: this.settings.source ?? (find('crawlerMark') === undefined ? find('source') : undefined),
    };
  }

  /** The flags that name a column which the record does not have. */
  unmatchedFlags(record: Fields): string[] {
    const fields = byPlainName(record);
    return FLAGGED.filter(
      (part) => this.settings[`${part}Column`] && lookUp(fields, this.names[part][0]) === undefined,
    ).map((part) => `--${part}-column ${this.settings[`${part}Column`]}`);
  }
}

/** A repost that says nothing itself gets its original, as Weibo would quote it. */
function withQuote(comment: unknown = '', original: unknown, author: unknown): unknown {
  if (typeof original !== 'string' || typeof comment !== 'string') return comment || undefined;
  const [own] = comment.slice(0, MAX_POST_CHARACTERS).split('//@');
  if (!isTrivial(cleanPost(own.replace(/#[^#]{1,64}#/g, ' ')).text)) return comment;
  return typeof author === 'string'
    ? `${comment}//@${author}:${original}`
    : `${comment}\n转发内容: ${original}`;
}
