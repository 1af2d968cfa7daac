import type { DataSource } from 'typeorm';
import { searchTerms } from '#store';

const TEXTS = 5000;
const TEXT_LENGTH = 40;
const HASHTAGS = 500;
const RARE_POSTS = 60;
const NAMED_EVERY = 1999;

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

/** Fills the store's tables in SQL: a post every ten seconds, every tenth a copy of the one before. */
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
      `insert into zhaiyao_private.summaries (seq, newest, timeline_at, posted_at, summarized_at, source, post_id, text,
         hashtags, summary, method, pieces, keywords, model_version, selector, search, fingerprint, terms)
       select i, true, time, time, time, 'invented', lpad(i::text, 9, '0'), text || ' ' || coalesce(name, ''),
         array['话题' || story % ${HASHTAGS}], left(text, 16), 'lccn', '[]', '{}', 'none', 'none', '{}', md5(story::text),
         terms || case name when $2 then $3::integer[] when $4 then $5::integer[] end
       from generate_series(1, $1::integer) i,
         lateral (select i - (i % 10 = 0)::integer as story, timestamptz '2024-01-01' + i * interval '10 s' as time,
           case when i % ($1 / ${RARE_POSTS}) = 3 then $2::text when i % ${NAMED_EVERY} = 0 then $4::text end as name) post,
         lateral (select * from texts where n = story % ${TEXTS} offset 0) base`,
      [rows, NAMES.rare, searchTerms(NAMES.rare), NAMES.occasional, searchTerms(NAMES.occasional)],
    );
    await manager.query(
      'insert into zhaiyao_private.hashtags select hashtags[1], timeline_at, seq from zhaiyao_private.summaries',
    );
    for (const { indexdef } of indexes) await manager.query(indexdef);
  });
  await dataSource.query('vacuum analyze');
}
