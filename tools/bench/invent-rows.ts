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
/** Each is in a tenth of the posts, and no post has both. */
export const APART = ['春风', '秋雨'];
/** In a twentieth of the posts, all of them early. */
export const OLD_EVENT = '旧闻';
/** A tenth of the posts are copies of the one text that has this word. */
export const COPIED = '锦鲤';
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

/** Fills the first release's tables in SQL, with a post every ten seconds until 1 June 2024. */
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
       select i, true, time, time, time, case when name = $2 then 'seldom' else 'invented' end, lpad(i::text, 9, '0'),
         case when ${ASKED_FOR} then '江城发布' else '作者' || i % ${AUTHORS} end, text || ' ' || coalesce(name, ''),
         array['话题' || story % ${HASHTAGS}] || case when ${ASKED_FOR} then array['暴雨预警'] end,
         left(text, 16), 'lccn', '[]',
         array[${KEYWORDS.map((words) => `'词' || story % ${words}`).join()}] || case when ${ASKED_FOR} then array['地铁'] end,
         'none', 'none', '{}', md5(story::text),
         terms || array_remove(array[ascii(name) << 16 | ascii(right(name, 1))], null)
       from generate_series(1, $1::integer) i,
         lateral (select case i % 10 when 0 then i - 1 when 5 then 0 else i end as story, $1 - i as age,
           timestamptz '2024-06-01 00:00+08' - ($1 - i + 1) * interval '10 s' as time,
           case when i % 10 = 5 then $3::text when i % ($1 / ${RARE_POSTS}) = 3 then $2::text when i % ${NAMED_EVERY} = 0 then $4::text
             when i % 10 = 1 then $5::text when i % 10 = 2 then $6::text when i * 14 / $1 = 3 then $7::text end as name) post,
         lateral (select * from texts where n = story % ${TEXTS} offset 0) base`,
      [rows, NAMES.rare, COPIED, NAMES.occasional, ...APART, OLD_EVENT],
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

// Stories of five posts, one of 500 in every 5,000 posts, and one of all the copies. The trigger would take minutes.
const STORIES = `
alter table zhaiyao_private.story_posts disable trigger keep_story;
insert into zhaiyao_private.story_posts (source, post_id, id, story_id, timeline_at, voice, copy_hash, kind, tone,
    minor, denial, founder, exemplar, merit, in_title, places, keys, vector)
  select source, post_id, seq, case when i % 10 = 5 then 5 when i % 10 = 7 then i / 5000 * 5000 + 7 else i / 6 * 10 + 1 end,
    timeline_at, hashtext(author), hashtext(fingerprint), kind, tone, false, false, false, i % 10 <> 5 or i = 5, 0, 0, '{}', '{}', ''
  from zhaiyao_private.summaries, lateral (select post_id::integer as i) post where newest;
alter table zhaiyao_private.story_posts enable trigger keep_story;
insert into zhaiyao_private.stories (story_id, best, first_at, last_at, posts, authors, telling,
    reposts, comments, likes, denials, news, opinion, advert, chatter, positive, neutral, negative)
  select story_id, min(id) filter (where exemplar), min(timeline_at), max(timeline_at), count(*), count(distinct voice), count(distinct voice),
    0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0
  from zhaiyao_private.story_posts group by story_id;
update zhaiyao_private.counters set value = (select count(*) from zhaiyao_private.stories) where name = 'stories'`;

/** Adds what the first release did not have: the last day's reach, kinds and tones, a trial replay, and stories. */
export async function inventRecords(dataSource: DataSource): Promise<void> {
  await dataSource.query(`
    update zhaiyao_private.summaries set reposts = seq % 97, comments = seq % 89, likes = seq % 1009,
        kind = (array['news', 'opinion', 'chatter'])[1 + seq % 3], tone = case when seq % 301 = 0 then 'negative' else 'neutral' end
      where posted_at >= '2024-05-31 00:00+08';
    select zhaiyao_private.store_summaries(json_agg(to_jsonb(s) ||
      '{"newest": false, "replay_id": 1, "model_version": "trial", "summary": "另一句"}'))
    from zhaiyao_private.summaries s where author = '江城发布'`);
  await dataSource.query(STORIES);
  await dataSource.query('vacuum analyze');
}
