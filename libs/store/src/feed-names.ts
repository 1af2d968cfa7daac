// Stored keys depend on these, so they must never change.
import { createHash } from 'node:crypto';

const SECRET_PARAMETER = /(?:key|code|token|secret|auth|pass(?:word)?|sig(?:n|nature)?)$/i;
const MAX_SOURCE_LENGTH = 100;
const HASH_LENGTH = 12;

export interface FeedNames {
  /** The host, and a hash of the rest. */
  shown: string;
  /** The same without the port, for a feed that has no name. An item's id is unique only within its feed. */
  source: string;
  /** The source that the first release gave it, which may hold secrets. */
  firstSource: string;
}

export const hexHash = (text: string): string => createHash('sha256').update(text).digest('hex');

/** A text of at most `length` characters that is as unique as the one given. */
export function fitted(text: string, length: number): string {
  return text.length <= length ? text : `${text.slice(0, length - 17)}~${hexHash(text).slice(0, 16)}`;
}

/** The hash leaves out the login and the parameters that are plainly secrets, so that those can be changed. */
export function feedNames(address: URL): FeedNames {
  const url = new URL(address);
  for (const name of address.searchParams.keys())
    if (SECRET_PARAMETER.test(name)) url.searchParams.set(name, '***');
  const firstSource = fitted(url.hostname + url.pathname + url.search, MAX_SOURCE_LENGTH);
  const hash = `~${hexHash(firstSource).slice(0, HASH_LENGTH)}`;
  return {
    shown: url.host + hash,
    source: url.hostname.slice(0, MAX_SOURCE_LENGTH - hash.length) + hash,
    firstSource,
  };
}
