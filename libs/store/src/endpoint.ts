import type { Endpoint } from '#embedded-db';

/**
 * For a transaction whose locks would hold up others if its process hung. It is no setting of the connection,
 * since PgBouncer refuses those at the start, and passes later ones on to other clients.
 */
export const LIMIT_IDLE_TIME = `set local idle_in_transaction_session_timeout = '60s'`;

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
