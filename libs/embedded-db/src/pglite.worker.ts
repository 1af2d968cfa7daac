import { parentPort, workerData } from 'node:worker_threads';
import { PGlite } from '@electric-sql/pglite';
import { type ClientState, enter, forget } from './client-state.js';
import type { Outcome, Report, Task } from './pglite.js';
import { SyncingFS } from './syncing-fs.js';

/** ReadyForQuery, outside a transaction. */
const READY_AND_IDLE = Buffer.from('Z\0\0\0\x05I', 'latin1');
const SYNC = Buffer.from('S\0\0\0\x04', 'latin1');
const FATAL_LINE = /^(?:\S+ \S+ \S+ \[\d+\] (?:PANIC|FATAL): +|(?=Aborted\())(.*)/;

const SETTINGS = [
  // PGlite's fdatasync does nothing.
  'wal_sync_method=fsync',
  // The server's own connection turns it off.
  'default_transaction_read_only=on',
  // ALTER SYSTEM would pass even so.
  'allow_alter_system=off',
  // The system's file cache holds the same pages, so large buffers would only count twice.
  'shared_buffers=32MB',
  'max_wal_size=256MB',
];
const NO_FSYNC = '-F';

const report = (message: Report): void => parentPort!.postMessage(message);

/** Ends the thread, and the session starts another. PGlite throws objects that are not Errors. */
function stop(cause: { message?: string }): never {
  report({ fatal: cause.message ?? JSON.stringify(cause) });
  process.exit(1);
}

const fs = new SyncingFS(workerData as string, stop);
const database = await PGlite.create({
  fs,
  startParams: [
    ...PGlite.defaultStartParams.filter((parameter) => parameter !== NO_FSYNC),
    ...SETTINGS.flatMap((setting) => ['-c', setting]),
  ],
  // PGlite swallows the end of Postgres, and would spin for ever on the next query.
  onStderr(line) {
    const message = FATAL_LINE.exec(line)?.[1];
    return message === undefined || stop({ message });
  },
}).catch(stop);

// It also swallows a crash of the WebAssembly code, as on any conversion of encodings. Postgres's own errors are no Errors.
const postgres = database.Module;
const handleMessage = postgres._PostgresMainLoopOnce;
postgres._PostgresMainLoopOnce = () => {
  try {
    handleMessage();
  } catch (error) {
    if (!(error instanceof Error)) throw error;
    stop({ message: `PGlite cannot run this statement, as with any encoding but UTF-8 (${error.message})` });
  }
};

async function answer(request: Uint8Array): Promise<Partial<Outcome>> {
  const chunks: Buffer[] = [];
  await database.execProtocolRawStream(request, { onRawData: (chunk) => chunks.push(Buffer.from(chunk)) });
  const reply = Buffer.concat(chunks);
  return { reply, idle: reply.subarray(-READY_AND_IDLE.length).equals(READY_AND_IDLE) };
}

/** PGlite has no autovacuum and no checkpointer: without this, its files and its recovery time grow for ever. */
async function choresDue(): Promise<string[]> {
  await database.exec('select pg_stat_force_next_flush()');
  const { rows } = await database.query<{ command: string }>(`
    select format('vacuum %s', relid::regclass) as command from pg_stat_user_tables
      where n_dead_tup > 1000 + n_live_tup / 5
    union all
    select format('analyze %s', relid::regclass) from pg_stat_user_tables join pg_class on oid = relid
      where n_mod_since_analyze > 1000 + reltuples / 2`);
  return [...rows.map(({ command }) => command), 'checkpoint'];
}

let leave: (() => Promise<ClientState>) | undefined;

async function perform(task: Task): Promise<Partial<Outcome> | void> {
  if (task instanceof Uint8Array) return answer(task);
  if (task === 'list chores') return { chores: await choresDue() };
  if (task === 'close') return database.close();
  if (task === 'leave') {
    await answer(SYNC);
    if (database.isInTransaction()) await database.exec('rollback');
    return { state: await leave!() };
  }
  if ('chore' in task) return void (await database.exec(task.chore));
  if ('forget' in task) return forget(database, task.forget, task.last);
  return enter(database, task.enter).then(
    (left) => void (leave = left),
    (error: Error) => ({ refusal: error.message }),
  );
}

parentPort!.on('message', (task: Task) => {
  perform(task).then((outcome) => report({ outcome: { ...outcome }, unsynced: fs.takeUnsynced() }), stop);
});
report({ outcome: {} });
