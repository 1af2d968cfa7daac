import { createHash } from 'node:crypto';
import { unescape } from 'node:querystring';

const SECRET_PARAMETER = /(?:key|code|token|secret|auth|pass(?:word)?|sig(?:n|nature)?)$/i;
const MAX_SOURCE_LENGTH = 100;

export interface FeedAddress {
  url: URL;
  /** For a user and password in the address, which fetch does not take there. */
  authorization?: string;
  /** The address without its secrets, for status and the log. */
  shown: string;
  source: string;
}

/** A text of at most `length` characters that is as unique as the one given. */
export function fitted(text: string, length: number): string {
  if (text.length <= length) return text;
  return `${text.slice(0, length - 17)}~${createHash('sha256').update(text).digest('hex').slice(0, 16)}`;
}

function feedAddress(feed: { name?: string; url: string }): FeedAddress {
  const url = new URL(feed.url);
  const login = url.username && Buffer.from(unescape(`${url.username}:${url.password}`)).toString('base64');
  url.username = url.password = '';
  const shown = new URL(url);
  for (const name of url.searchParams.keys())
    if (SECRET_PARAMETER.test(name)) shown.searchParams.set(name, '***');
  return {
    url,
    authorization: login ? `Basic ${login}` : undefined,
    shown: shown.href,
    // An item's id is unique only within its feed.
    source: feed.name ?? fitted(shown.hostname + shown.pathname + shown.search, MAX_SOURCE_LENGTH),
  };
}

/** Addresses that differ only in their secrets are numbered, so that each keeps a state of its own. */
export function feedAddresses(feeds: { name?: string; url: string }[]): FeedAddress[] {
  return feeds.map(feedAddress).map((address, index, all) => {
    const earlier = all.slice(0, index).filter(({ shown }) => shown === address.shown).length;
    return earlier === 0 ? address : { ...address, shown: `${address.shown}#${earlier + 1}` };
  });
}
