import type { PGlite } from '@electric-sql/pglite';

/** What a client has made of the one session, kept for it while another has its turn. */
export interface ClientState {
  /** Names and values, in the order in which they can be set. */
  settings: [string, string][];
  /** The statements that it has prepared. */
  statements: string[];
}

/** pg_settings leaves out the last two, and the first decides how the others are read. */
const READ_FIRST = ['client_encoding', 'session_authorization', 'role'];

async function statementsOf(database: PGlite): Promise<string[]> {
  const { rows } = await database.query<{ name: string }>('select name from pg_prepared_statements');
  return rows.map(({ name }) => name);
}

/** Gives the session a client's state. Returns the function that takes it away again, as the client has left it. */
export async function enter(database: PGlite, state: ClientState): Promise<() => Promise<ClientState>> {
  const ofOthers = (await statementsOf(database)).filter((name) => !state.statements.includes(name));
  await database.query('select set_config(pair->>0, pair->>1, false) from json_array_elements($1) pair', [
    state.settings,
  ]);
  return async () => {
    const results = await database.exec(`
      ${READ_FIRST.map((name) => `show ${name};`).join(' ')}
      reset client_encoding; set session authorization postgres; set role none;
      select name, setting from pg_catalog.pg_settings
        where source = 'session' and name not in ('transaction_isolation', 'transaction_read_only', 'transaction_deferrable');
      reset all; select pg_advisory_unlock_all(); unlisten *`);
    const first = results.slice(0, READ_FIRST.length).flatMap(({ rows }) => Object.entries<string>(rows[0]));
    const others = results[READ_FIRST.length + 3].rows as { name: string; setting: string }[];
    return {
      // PGlite starts with no name for its user.
      settings: [
        ...others.map(({ name, setting }): [string, string] => [name, setting]),
        ...first.filter(([, value]) => value),
      ],
      statements: (await statementsOf(database)).filter((name) => !ofOthers.includes(name)),
    };
  };
}

/** Drops what a client that has gone would leave behind. Temporary tables have no owner, so they go with the last. */
export async function forget(database: PGlite, { statements }: ClientState, last: boolean): Promise<void> {
  for (const name of await statementsOf(database))
    if (statements.includes(name)) await database.exec(`deallocate "${name.replaceAll('"', '""')}"`);
  if (last) await database.exec('close all; discard temp');
}
