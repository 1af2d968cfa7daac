import type { DataSource } from 'typeorm';
import { searchTerms } from '#store';

const TEXTS = 5000;
const TEXT_LENGTH = 40;
const HASHTAGS = 500;
const RARE_POSTS = 60;
const NAMED_EVERY = 1999;
const AUTHORS = 20_011;
const KEYWORDS = [1009, 5003, 20_011];
/** What the recipes of docs/sql.md ask for is in as many of the last posts, whatever the size. */
const ASKED_FOR = `age % 1000 = 0 and age < ${RARE_POSTS * 1000}`;

/** No invented text has these characters by chance. */
export const NAMES = { rare: '龘靐', occasional: '麤鱻' };
export const COMMON_WORD = '一一';
export const HASHTAG = '话题7';

/** Seeded, with a few characters far more frequent than the rest, as in a real text. */
function inventTexts(): { n: number; text: string; terms: number[] }[] {
  let seed = 1;
  const random = (): number => (seed = (seed * 48271) % 2147483647) / 2147483647;
  return Array.from({ length: TEXTS }, (_, n) => {
    const codes = Array.from({ length: TEXT_LENGTH }, () => 0x4dff + Math.floor(3000 ** random()));
    const text = String.fromCharCode(...codes);
    return { n, text, terms: searchTerms(text) };
  });
}

/** Fills the first release's tables in SQL: a post every ten seconds until 1 June 2024, every tenth a copy of the one before. */
export async function inventRows(dataSource: DataSource, rows: number): Promise<void> {
  await dataSource.transaction(async (manager) => {
    await manager.query(`set local maintenance_work_mem = '512MB'; set local work_mem = '64MB'`);
    // Building an index once is far cheaper than keeping it up.
    const indexes = await manager.query<{ indexname: string; indexdef: string }[]>(
      `select indexname, indexdef from pg_indexes
       where tablename in ('summaries', 'hashtags') and indexdef not like 'CREATE UNIQUE%'`,
    );
    for (const { indexname } of indexes) await manager.query(`drop index zhaiyao_private.${indexname}`);
    await manager.query(
      'create temporary table texts (n integer primary key, text text, terms integer[]) on commit drop',
    );
    await manager.query('insert into texts select * from json_populate_recordset(null::texts, $1)', [
      JSON.stringify(inventTexts()),
    ]);
    await manager.query(
      `insert into zhaiyao_private.summaries (seq, newest, timeline_at, posted_at, summarized_at, source, post_id, author, text,
         hashtags, summary, method, pieces, keywords, model_version, selector, search, fingerprint, terms)
       select i, true, time, time, time, 'invented', lpad(i::text, 9, '0'),
         case when ${ASKED_FOR} then '江城发布' else '作者' || i % ${AUTHORS} end, text || ' ' || coalesce(name, ''),
         array['话题' || story % ${HASHTAGS}] || case when ${ASKED_FOR} then array['暴雨预警'] end,
         left(text, 16), 'lccn', '[]',
         array[${KEYWORDS.map((words) => `'词' || story % ${words}`).join()}] || case when ${ASKED_FOR} then array['地铁'] end,
         'none', 'none', '{}', md5(story::text),
         terms || case name when $2 then $3::integer[] when $4 then $5::integer[] end
       from generate_series(1, $1::integer) i,
         lateral (select i - (i % 10 = 0)::integer as story, $1 - i as age,
           timestamptz '2024-06-01 00:00+08' - ($1 - i + 1) * interval '10 s' as time,
           case when i % ($1 / ${RARE_POSTS}) = 3 then $2::text when i % ${NAMED_EVERY} = 0 then $4::text end as name) post,
         lateral (select * from texts where n = story % ${TEXTS} offset 0) base`,
      [rows, NAMES.rare, searchTerms(NAMES.rare), NAMES.occasional, searchTerms(NAMES.occasional)],
    );
    await manager.query(
      `insert into zhaiyao_private.hashtags select unnest(hashtags), timeline_at, seq from zhaiyao_private.summaries;
       insert into zhaiyao_private.accepted_posts select source, post_id, summarized_at from zhaiyao_private.summaries;
       update zhaiyao_private.counters set value = ${rows}`,
    );
    for (const { indexdef } of indexes) await manager.query(indexdef);
  });
  await dataSource.query('vacuum analyze');
}

/** Adds what the first release did not have: the last day's reach, and a trial replay. */
export async function inventRecords(dataSource: DataSource): Promise<void> {
  await dataSource.query(`
    update zhaiyao_private.summaries set reposts = seq % 97, comments = seq % 89, likes = seq % 1009
      where posted_at >= '2024-05-31 00:00+08';
    select zhaiyao_private.store_summaries(json_agg(to_jsonb(s) ||
      '{"newest": false, "replay_id": 1, "model_version": "trial", "summary": "另一句"}'))
    from zhaiyao_private.summaries s where author = '江城发布'`);
  await dataSource.query('vacuum analyze');
}
