// The first release stored a feed's address, and so its secrets, as its key and as its posts' source.
import { feedNames, hexHash } from './feed-names.js';
import type { Queryable } from './queryable.js';

/** Moves the stored feeds and the listed ones, with their posts, to the names that they have now. */
export async function moveFeeds(transaction: Queryable, listed: URL[] = []): Promise<void> {
  const stored = await transaction.query<{ url: string }[]>(
    `select url from zhaiyao_private.feeds where url like 'http%://%' order by url for update`,
  );
  for (const address of [...stored.map(({ url }) => new URL(url)), ...listed]) {
    const { firstSource, source } = feedNames(address);
    await transaction.query('select zhaiyao_private.move_source($1, $2, $3, $4)', [
      firstSource,
      hexHash(firstSource),
      source,
      !listed.includes(address),
    ]);
  }
  for (const { url } of stored) {
    const shown = feedNames(new URL(url)).shown + (/#\d+$/.exec(url)?.[0] ?? '');
    // With no validators, the next poll reads the items that the first release lost. Its errors may quote the address.
    await transaction.query(
      `with first as (delete from zhaiyao_private.feeds where url = $1 returning *)
       insert into zhaiyao_private.feeds (url, polled_at, succeeded_at, failures, posts, unlisted)
       select $2, polled_at, succeeded_at, failures, posts, unlisted from first on conflict do nothing`,
      [url, shown],
    );
  }
}
