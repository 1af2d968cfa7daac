import type { ClientBase } from 'pg';
import { sqlTokens } from './sql-tokens.js';

const QUERIES = ['select', 'with', 'values', 'table', 'explain', 'show'];
/** Those of Postgres's own volatile functions that are so only because their result varies. */
const ONLY_READ = `^(random|random_normal|gen_random_uuid|uuidv\\d|array_sample|array_shuffle|system|bernoulli|${[
  'clock_timestamp|timeofday|current_query|pg_sleep.*',
  'pg_\\w+_size|pg_stat_get_.*|pg_partition_.*|pg_sequence_last_value|pg_lock_status|pg_blocking_pids',
  'pg_is_in_recovery|pg_current_wal_.*|pg_last_.*',
].join('|')})$`;

/**
 * Refuses what a read-only transaction lets through: statements such as DO, COPY and PREPARE, and functions that
 * take back a role, write files, hold locks or end sessions. Postgres marks all such functions as volatile.
 */
export async function checkQuery(client: ClientBase, sql: string): Promise<void> {
  const tokens = sqlTokens(sql);
  const first = tokens.find(({ text }) => text !== '(' && text !== ';');
  if (!first) throw new Error('the query is empty');
  if (!QUERIES.includes(first.text)) {
    const advice = first.text === 'copy' ? ': give the query itself, with --format plain-csv' : '';
    throw new Error(
      `this is read-only, and takes ${QUERIES.join(', ').toUpperCase()}; ${first.text.toUpperCase()} is not supported${advice}`,
    );
  }
  if (tokens.some(({ kind }) => kind === 'escaped'))
    throw new Error('a name spelled as U&"…" is not supported: write it in plain quotes');

  const names = tokens.filter(({ kind }) => kind !== 'other');
  // (x).f is f(x).
  const called = tokens.filter(
    ({ kind }, at) => kind !== 'other' && (tokens[at + 1]?.text === '(' || tokens[at - 1]?.text === '.'),
  );
  const { rows } = await client.query<{ name: string; builtIn: boolean }>(
    `select proname as name, pronamespace = 'pg_catalog'::regnamespace as "builtIn" from pg_proc
     where proname = any ($1::name[]) and provolatile = 'v' and prorettype <> 'trigger'::regtype
       and not (pronamespace = 'pg_catalog'::regnamespace and proname ~ $2)
       and (pg_function_is_visible(oid) or pronamespace in (select oid from pg_namespace where nspname = any ($3::name[])))
     limit 1`,
    [called.map(({ text }) => text), ONLY_READ, names.map(({ text }) => text)],
  );
  for (const { name, builtIn } of rows) {
    const advice = builtIn ? '' : '. If it only reads, declare it STABLE';
    throw new Error(`this is read-only, and the function ${name} may change something${advice}`);
  }
}
