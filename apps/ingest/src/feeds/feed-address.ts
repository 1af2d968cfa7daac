import { unescape } from 'node:querystring';
import { feedNames } from '#store';

export interface FeedAddress {
  url: URL;
  /** For a user and password in the address, which fetch does not take there. */
  authorization?: string;
  /** All of the address that may be logged or stored, since any part but its host may be a secret. */
  shown: string;
  source: string;
}

function feedAddress(feed: { name?: string; url: string }): FeedAddress {
  const url = new URL(feed.url);
  const login = unescape(`${url.username}:${url.password}`);
  url.username = url.password = '';
  const { shown, source } = feedNames(url);
  return {
    url,
    authorization: login === ':' ? undefined : `Basic ${Buffer.from(login).toString('base64')}`,
    shown,
    source: feed.name ?? source,
  };
}

/** Addresses that differ only in their secrets are numbered, so that each keeps a state of its own. */
export function feedAddresses(feeds: { name?: string; url: string }[]): FeedAddress[] {
  return feeds.map(feedAddress).map((address, index, all) => {
    const earlier = all.slice(0, index).filter(({ shown }) => shown === address.shown).length;
    return earlier === 0 ? address : { ...address, shown: `${address.shown}#${earlier + 1}` };
  });
}
