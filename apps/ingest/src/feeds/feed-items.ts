import { parseFeed } from 'feedsmith';
import { htmlToText, MAX_DOCUMENT_VALUES, parseJson } from '#posts';

/** In the shape that `acceptPost` takes. */
export interface FeedItem {
  id?: string;
  text?: string;
  author?: string;
  url?: string;
  created_at?: string;
}

const fromHtml = (html?: string): string | undefined => html && htmlToText(html);
const fromAtom = (content?: { value?: string; type?: string }): string | undefined =>
  content?.type?.includes('html') ? fromHtml(content.value) : content?.value;

/** The items of an RSS, Atom or JSON Feed document. An item without a body is its title. */
export function feedItems(body: string): FeedItem[] {
  const { format, feed } = parseFeed(
    body.trimStart().startsWith('{') ? parseJson(body, MAX_DOCUMENT_VALUES) : body,
  );
  switch (format) {
    case 'rss':
      return (feed.items ?? []).map((item) => ({
        id: item.guid?.value ?? item.link,
        text: fromHtml(item.content?.encoded) || fromHtml(item.description) || item.title,
        author: item.dc?.creators?.[0] ?? item.authors?.[0]?.name,
        url: item.link,
        created_at: item.pubDate ?? item.dc?.dates?.[0],
      }));
    case 'rdf':
      return (feed.items ?? []).map((item) => ({
        id: item.link,
        text: fromHtml(item.content?.encoded) || fromHtml(item.description) || item.title,
        author: item.dc?.creators?.[0],
        url: item.link,
        created_at: item.dc?.dates?.[0],
      }));
    case 'atom':
      return (feed.entries ?? []).map((entry) => ({
        id: entry.id,
        text: fromAtom(entry.content) || fromAtom(entry.summary) || fromAtom(entry.title),
        author: (entry.authors ?? feed.authors)?.[0]?.name,
        url: entry.links?.find(({ rel = 'alternate' }) => rel === 'alternate')?.href,
        created_at: entry.published ?? entry.updated,
      }));
    case 'json':
      return (feed.items ?? []).map((item) => ({
        id: item.id,
        text: item.content_text || fromHtml(item.content_html) || item.summary || item.title,
        author: (item.authors ?? feed.authors)?.[0]?.name,
        url: item.url,
        created_at: item.date_published ?? item.date_modified,
      }));
  }
}
