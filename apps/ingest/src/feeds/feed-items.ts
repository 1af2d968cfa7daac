import type { AnyFeed } from 'feedsmith';
import { htmlToText } from '#posts';
import { parseDocument } from './parse-document.js';

/** In the shape that `acceptPost` takes. */
export interface FeedItem {
  id?: string;
  title?: string;
  text?: string;
  author?: string;
  url?: string;
  created_at?: string;
  approximate_date?: true;
}

/** RSSHub puts "name:&ensp;" before the texts of some routes, such as Weibo's keywords. */
const BYLINE = /^@?([^\n:]{1,40}):(\u2002|$)/;

const fromHtml = (html?: string): string | undefined => html && htmlToText(html);
const fromAtom = (content?: { value?: string; type?: string }): string | undefined =>
  content?.type?.includes('html') ? fromHtml(content.value) : content?.value;

/** The time of the last edit moves, so it must not tell two posts apart. */
function dateOf(published?: string, updated?: string): Pick<FeedItem, 'created_at' | 'approximate_date'> {
  return !published && updated ? { created_at: updated, approximate_date: true } : { created_at: published };
}

function itemsOf({ format, feed }: AnyFeed<string>): FeedItem[] {
  switch (format) {
    case 'rss':
      return (feed.items ?? []).map((item) => ({
        id: item.guid?.value ?? item.link,
        title: item.title,
        text:
          fromHtml(item.content?.encoded) ||
          fromHtml(item.atom?.content?.value) ||
          fromHtml(item.description),
        author: item.dc?.creators?.[0] ?? item.authors?.[0]?.name,
        url: item.link,
        ...dateOf(item.pubDate ?? item.dc?.dates?.[0] ?? item.atom?.published, item.atom?.updated),
      }));
    case 'rdf':
      return (feed.items ?? []).map((item) => ({
        id: item.link,
        title: item.title,
        text:
          fromHtml(item.content?.encoded) ||
          fromHtml(item.atom?.content?.value) ||
          fromHtml(item.description),
        author: item.dc?.creators?.[0],
        url: item.link,
        ...dateOf(item.dc?.dates?.[0]),
      }));
    case 'atom':
      return (feed.entries ?? []).map((entry) => ({
        id: entry.id,
        title: fromAtom(entry.title),
        text: fromAtom(entry.content) || fromAtom(entry.summary),
        author: (entry.authors ?? feed.authors)?.[0]?.name,
        url: entry.links?.find(({ rel = 'alternate' }) => rel === 'alternate')?.href,
        ...dateOf(entry.published, entry.updated),
      }));
    case 'json':
      return (feed.items ?? []).map((item) => ({
        id: item.id,
        title: item.title,
        text: item.content_text || fromHtml(item.content_html) || item.summary,
        author: (item.authors ?? feed.authors)?.[0]?.name,
        url: item.url,
        ...dateOf(item.date_published, item.date_modified),
      }));
  }
}

function withoutByline(item: FeedItem): FeedItem {
  const [byline, name, space] = BYLINE.exec(item.text ?? '') ?? [];
  if (!byline || (item.author ? item.author !== name : !space)) return item;
  return { ...item, author: name, text: item.text!.slice(byline.length).trim() };
}

/** The items of an RSS, Atom or JSON Feed document. An item without a body is its title. */
export function feedItems(body: string): FeedItem[] {
  return itemsOf(parseDocument(body))
    .map(withoutByline)
    .map((item) => ({ ...item, text: item.text || item.title }));
}
