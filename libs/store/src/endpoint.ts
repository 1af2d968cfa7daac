import type { Endpoint } from '#embedded-db';

/**
 * For a transaction whose locks would hold up others if its process hung. It is no setting of the connection,
 * since PgBouncer refuses those at the start, and passes later ones on to other clients. PGlite hangs when it fires.
 */
export const LIMIT_IDLE_TIME = `select set_config('idle_in_transaction_session_timeout', '60s', true)
  where version() not like '%emscripten%'`;

/** A password pasted in as it is would end at its first / or #, and its rest would show in errors as a host or database. */
function withEncodedPassword(url: string): string {
  const [address] = url.split(/\?\w+=/);
  const encoded = address.replace(/^(\w+:\/\/[^:/]*:)(.*)@/, (_all, start: string, password: string) => {
    return `${start}${password.replace(/[/?# ]|%(?![\da-f]{2})/gi, encodeURIComponent)}@`;
  });
  return encoded + url.slice(address.length);
}

export function serverEndpoint(url: string): Endpoint {
  return {
    config: {
      connectionString: withEncodedPassword(url),
      application_name: 'zhaiyao',
      connectionTimeoutMillis: 10_000,
      keepAlive: true,
    },
    close: () => Promise.resolve(),
  };
}
