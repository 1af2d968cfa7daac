import type { Endpoint } from '#embedded-db';

/**
 * For a transaction whose locks would hold up others if its process hung. It is no setting of the connection,
 * since PgBouncer refuses those at the start, and passes later ones on to other clients. PGlite hangs when it fires.
 */
export const LIMIT_IDLE_TIME = `select set_config('idle_in_transaction_session_timeout', '60s', true)
  where version() not like '%emscripten%'`;

export function serverEndpoint(url: string): Endpoint {
  return {
    config: {
      connectionString: url,
      application_name: 'zhaiyao',
      connectionTimeoutMillis: 10_000,
      keepAlive: true,
    },
    close: () => Promise.resolve(),
  };
}
