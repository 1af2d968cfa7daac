import { MAX_HEADLINE_CHARACTERS, MAX_POST_CHARACTERS } from '../check-post.js';
import { objectIn } from '../extra.js';
import type { Fields } from '../fields.js';
import { htmlToText, isHtml } from '../html.js';
import { type Warning, warningOf } from '../post-error.js';
import type { ReaderSettings } from '../readers/settings.js';
import type { Match } from './columns.js';
import type { Part } from './layouts.js';
import { plainName } from './named-values.js';
import { withOriginal } from './repost.js';
import { restoredId } from './rounded-id.js';

export interface Reading {
  /** In the shape that `checkPost` takes. */
  fields: Fields;
  /** The column that gave each part. */
  used: Partial<Record<Part | `extra.${string}`, string>>;
  warnings: Warning[];
}

function asText(value: unknown): unknown {
  const isMarkedUp = typeof value === 'string' && value.length < 20 * MAX_POST_CHARACTERS && isHtml(value);
  return isMarkedUp ? htmlToText(value) : value;
}

const lettersOf = (text: string): string => text.slice(0, 1000).replace(/[^\p{L}\p{N}]/gu, '');
/** B站 writes a dash for no description. */
const isBlank = (body: unknown): boolean =>
  body === undefined || (typeof body === 'string' && /^[\s-]*$/.test(body));

/** Not a copy of the body's start, which some tools write for a post with no title, nor that of the thread that it answers. */
const isOwnTitle = (title: string, body: string): boolean =>
  !lettersOf(body).startsWith(lettersOf(title)) && !/^回复[:：]/.test(title);

/** Mastodon names an author by an address. */
const asHandle = (author: unknown): unknown =>
  typeof author === 'string' ? author.replace(/^https?:\/\/([^/]+)\/users\/([^/]+)$/, '$2@$1') : author;

/** A record, whatever tool wrote it, under our own names. */
export function readRecord(match: Match, settings: ReaderSettings): Reading {
  const used: Reading['used'] = {};
  const warnings: Warning[] = [];
  const take = (part: Part): unknown => {
    const found = match.find(part);
    if (found) used[part] = found.column;
    return found?.value;
  };

  function textAndHeadline(): Fields {
    let text = match.layout?.isOurs ? take('text') : asText(take('text'));
    const original = asText(take('quotedText'));
    if (typeof original === 'string' && (text === undefined || typeof text === 'string'))
      text = withOriginal(text ?? '', original, take('quotedAuthor'), settings.withOriginals);
    const headline = take('headline');
    const title = asText(take('title'));
    if (typeof title !== 'string' || !title.trim()) return { text, headline };
    if (isBlank(text) && match.has('text')) return { text: title, headline };
    if (headline !== undefined || typeof text !== 'string' || !isOwnTitle(title, text))
      return { text, headline };
    if ([...title.slice(0, 1000)].length <= MAX_HEADLINE_CHARACTERS) return { text, headline: title };
    warnings.push(
      warningOf(`kept without its title, which is past ${MAX_HEADLINE_CHARACTERS} characters`, title),
    );
    return { text };
  }

  function id(): unknown {
    const given = take('id');
    if (typeof given !== 'string') return given;
    const copies = match.all('idCopy').map(({ value }) => value);
    return restoredId(given.trim(), copies) ?? given;
  }

  function extra(): unknown {
    const own = take('extra');
    const named = (settings.extraColumn ?? []).flatMap((name): [string, unknown][] => {
      const found = match.values.get(plainName(name));
      if (found) used[`extra.${name}`] = found.column;
      return found?.value == null || found.value === '' ? [] : [[name, found.value]];
    });
    return named.length > 0 ? { ...objectIn(own), ...Object.fromEntries(named) } : own;
  }

  const { text, headline } = textAndHeadline();
  const fields: Fields = {
    text: text ?? (match.has('text') ? '' : undefined),
    headline,
    id: id(),
    author: match.layout?.hasActors ? asHandle(take('author')) : take('author'),
    url: take('url'),
    created_at: take('date'),
    crawled_at: take('crawled_at'),
    reposts: take('reposts'),
    comments: take('comments'),
    likes: take('likes'),
    extra: extra(),
    source: settings.source ?? (match.find('crawlerMark') ? undefined : take('source')),
  };
  return { fields, used, warnings };
}
