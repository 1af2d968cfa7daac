import { readFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { beforeAll, expect, it } from 'vitest';
import { postsOf, startServer, temporaryFolder } from './zhaiyao.fixture.js';

const marks = Array.from({ length: 24 }, (_, index) => `mark${index}x`);
const isLog = (path) => /pg_wal\/\w{24}$/.test(path);
let data, events;
const next = (from, matches) => events.findIndex((event, index) => index > from && matches(...event));

beforeAll(async () => {
  const folder = await temporaryFolder();
  data = join(folder, 'new', 'data');
  const server = await startServer(['ingest', '--data', data], {
    NODE_OPTIONS: `--import=${new URL('trace-disk.fixture.js', import.meta.url)}`,
    DISK_TRACE: join(folder, 'trace'),
  });
  await Promise.all(marks.map((mark) => server.post('/v1/posts', postsOf(mark, 1), { 'x-mark': mark })));
  await server.stop();
  events = readFileSync(join(folder, 'trace'), 'utf8')
    .trim()
    .split('\n')
    .map((line) => JSON.parse(line));
});

it('has synced a post before its 202, with fewer syncs than requests', () => {
  for (const mark of marks) {
    const written = next(-1, (type, path, held) => type === 'write' && isLog(path) && held.includes(mark));
    const log = events[written][1];
    const begun = next(written, (type, path) => ['syncing', 'synced'].includes(type) && path === log);
    const done = next(begun - 1, (type, path) => type.startsWith('synced') && path === log);
    const answered = next(-1, (...event) => event.join() === `answer,202,${mark}`);
    expect([written < begun, begun <= done, done < answered], mark).toEqual([true, true, true]);
  }
  const first = next(-1, (type, _path, held) => type === 'write' && held.length > 0);
  const serving = events.slice(
    first,
    events.findLastIndex(([type]) => type === 'answer'),
  );
  expect(serving.filter(([type]) => type.startsWith('synced')).length).toBeLessThan(marks.length);
});

it('writes no page ahead of its log, and has synced every file by its stop', () => {
  const unsynced = new Set();
  // Before that, migrations build indexes, whose pages Postgres itself writes ahead of the log.
  const started = next(-1, (type, _path, held) => type === 'write' && held.length > 0);
  for (const [at, [type, path]] of events.entries()) {
    if (type === 'synced') unsynced.delete(path);
    if (type !== 'write' || !/pg_wal\/\w{24}$|\/(base|global|pg_xact)\/[\d/]+$|pg_control$/.test(path))
      continue;
    if (at > started && !isLog(path)) expect([...unsynced].filter(isLog), path).toEqual([]);
    unsynced.add(path);
  }
  expect(events.some(([type, path, held]) => type === 'write' && !isLog(path) && held.length > 0)).toBe(true);
  expect([...unsynced]).toEqual([]);
});

it('syncs a new database before it gets its name, and the folders that hold new names', () => {
  const named = next(-1, (type, path) => type === 'rename' && path === join(data, 'postgres'));
  const synced = (part) => part.filter(([type]) => type.startsWith('synced')).map(([, path]) => path);
  const [before, after] = [synced(events.slice(0, named)), synced(events.slice(named))];
  expect(before).toEqual(expect.arrayContaining([dirname(data), dirname(dirname(data))]));
  expect(before.map((path) => path.replace(/.*draft-\w+/, ''))).toEqual(
    expect.arrayContaining(['', '/base', '/global/pg_control', '/PG_VERSION']),
  );
  expect(after).toEqual(expect.arrayContaining([data, join(data, 'postgres/pg_xact')]));
});
