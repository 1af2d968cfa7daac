import type { Endpoint } from '#embedded-db';

export function serverEndpoint(url: string): Endpoint {
  return {
    config: {
      connectionString: url,
      application_name: 'zhaiyao',
      connectionTimeoutMillis: 10_000,
      keepAlive: true,
      // A writer that hangs in a transaction would hold up the other summarizers.
      idle_in_transaction_session_timeout: 60_000,
    },
    close: () => Promise.resolve(),
  };
}
