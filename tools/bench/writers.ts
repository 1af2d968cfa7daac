import { createHash } from 'node:crypto';
import { setTimeout as sleep } from 'node:timers/promises';
import pg from 'pg';
import { DataSource } from 'typeorm';
import { cleanPost, type Post, readPosts } from '#posts';
import { HistoryRepository, openDatabase, type SummarizedPost, SummaryRepository } from '#store';
import { rounded, secondsOf } from '../../apps/cli/src/bench/measures.js';
import { withDatabase } from './invented-database.js';

const WRITERS = [1, 4, 16];
/** The pipeline's, in its live lane. */
const BATCH = 64;
const SAMPLE_MS = 10;

const IS_LOCKED = `
  select pg_xact_status(xmax::text::xid8) = 'in progress' as locked
  from zhaiyao_private.counters where name = 'last_seq'`;
// Fields 14 and 15 are the user and system time, in ticks of 10 ms.
const USAGE = `
  select pg_database_size(current_database())::float8 as bytes, (pg_current_wal_lsn() - '0/0')::float8 as wal,
    (select 10 * sum(stat[14]::float8 + stat[15]::float8)
     from pg_stat_activity, string_to_array(pg_read_file('/proc/' || pid || '/stat'), ' ') stat
     where datname = current_database() and pid <> pg_backend_pid() and backend_type = 'client backend') as cpu`;
type Usage = Record<'bytes' | 'wal' | 'cpu', number>;

/** A row of the usual size, with the post's first words for a summary. */
function summarized(post: Post): SummarizedPost {
  const { text, headline, hashtags } = cleanPost(post.text);
  const words = text.match(/.{2,3}/gu)?.slice(0, 8) ?? [];
  const line = words.join('');
  return {
    post,
    prepared: { headline, hashtags, fingerprint: createHash('md5').update(post.id).digest('hex') },
    summary: {
      summary: line,
      title: headline ?? line,
      kind: 'news',
      tone: 'neutral',
      cut: false,
      method: 'lccn',
      pieces: words.map((word, at) => ({ text: word, copied: true, start: 3 * at })),
      keywords: words,
      score: -0.5,
      modelVersion: 'invented-0123456789ab',
      selector: 'small',
      search: { beam: 10 },
    },
  };
}

async function write(dataSource: DataSource, rows: SummarizedPost[], writers: number): Promise<void> {
  const [histories, summaries] = [new HistoryRepository(dataSource), new SummaryRepository(dataSource)];
  const left = [...rows];
  const writer = async (): Promise<void> => {
    for (let batch; (batch = left.splice(0, BATCH)).length > 0;) {
      await histories.admit(batch.map(({ post }) => ({ post, acceptedAt: Date.now() })));
      if ((await summaries.store(batch)) !== batch.length) throw new Error('a row was not stored');
    }
  };
  await Promise.all(Array.from({ length: writers }, writer));
}

async function measure(url: string, rows: SummarizedPost[], writers: number): Promise<object> {
  await (await openDatabase({ databaseUrl: url, data: '' })).close();
  const extra = { max: writers, idleTimeoutMillis: 0 };
  const dataSource = await new DataSource({
    type: 'postgres',
    url,
    extra,
    installExtensions: false,
  }).initialize();
  const observer = new pg.Client(url);
  await observer.connect();
  try {
    const usage = async (): Promise<Usage> => (await observer.query<Usage>(USAGE)).rows[0];
    const before = await usage();
    const samples: boolean[] = [];
    const writing = secondsOf(() => write(dataSource, rows, writers));
    while (!(await Promise.race([writing, sleep(SAMPLE_MS)])))
      samples.push((await observer.query<{ locked: boolean }>(IS_LOCKED)).rows[0].locked);
    const [seconds, after] = [await writing, await usage()];
    const perRow = (name: keyof Usage): number => rounded((after[name] - before[name]) / rows.length);
    const lockedSeconds = (seconds * samples.filter(Boolean).length) / samples.length;
    return {
      rows_per_second: rounded(rows.length / seconds),
      lock_ms_per_row: rounded((1000 * lockedSeconds) / rows.length),
      lock_ceiling_per_second: rounded(rows.length / lockedSeconds),
      postgres_cpu_ms_per_row: perRow('cpu'),
      bytes_per_row: perRow('bytes'),
      wal_bytes_per_row: perRow('wal'),
    };
  } finally {
    await Promise.all([observer.end(), dataSource.destroy()]);
  }
}

/** Admits and stores the file's posts, over and over under new ids, in a new database for each number of writers. */
export async function measureWriters(file: string, count: number, serverUrl: string): Promise<object> {
  const posts: Post[] = [];
  for await (const result of readPosts(file)) if (result.post) posts.push(result.post);
  if (posts.length === 0) throw new Error(`${file} has no posts`);
  const start = Date.now();
  const rows = Array.from({ length: count }, (_, index) =>
    summarized({
      ...posts[index % posts.length],
      id: String(5e15 + index),
      created_at: new Date(start + index).toISOString(),
    }),
  );
  const figures: Record<string, object> = {};
  for (const writers of WRITERS)
    figures[`writers_${writers}`] = await withDatabase(serverUrl, (url) => measure(url, rows, writers));
  return figures;
}
