import type { MigrationInterface, QueryRunner } from 'typeorm';

const SUMMARY_VIEWS = ['summaries', 'summary_versions'];

// This changes nothing, and locks the views before their table, as a reader does: the other order can deadlock.
const LOCKS = [...SUMMARY_VIEWS, 'copy_groups'].map(
  (view) => `alter view public.${view} alter column summary drop default;`,
);

// With no default and no constraint, no row is read or written. store_summaries fills a row by its
// columns' names, so it takes the new fields as it is, and a summarizer that sends none leaves them null.
const TABLE = `
alter table zhaiyao_private.summaries
  add column title text,             -- null reads as the summary
  add column kind text,
  add column tone text,
  add column cut boolean,
  add column brought_headline text;  -- what came beside the text, which a replay must bring again
`;

// The setting is as it was. Setting it makes open connections drop their plans, which would lose the new fields.
const FUNCTION = 'alter function zhaiyao_private.store_summaries(json) set enable_seqscan = off;';

const SUMMARY_COLUMNS = `source, post_id, author, url, posted_at, text, headline, hashtags, summary, method,
  pieces, keywords, score, model_version, summarized_at, selector, search, fingerprint,
  coalesce(title, summary) as title, kind, tone, cut`;

// Replaced and not dropped, so that users' grants and views stay.
const VIEWS = `
create or replace view public.summaries as
  select ${SUMMARY_COLUMNS} from zhaiyao_private.summaries where newest;

create or replace view public.summary_versions as
  select ${SUMMARY_COLUMNS} from zhaiyao_private.summaries;

create or replace view public.copy_groups as
  select fingerprint, count(*) as copies,
    (array_agg(summary order by timeline_at desc, seq desc))[1] as summary,
    min(posted_at) as first_posted_at, max(posted_at) as last_posted_at,
    (array_agg(coalesce(title, summary) order by timeline_at desc, seq desc))[1] as title
  from zhaiyao_private.summaries where newest group by fingerprint;

comment on column public.copy_groups.title is 'The title of the latest post of the group.';
`;

const SUMMARY_COMMENTS = {
  headline: 'The headline that came with the post, or else its leading 【headline】. It guides the summary.',
  summary: 'The line that the model made; empty where method is skipped.',
  score: 'Log probability of the summary per character, by the LCCN; null unless method is lccn.',
  selector: 'The selector that made this row: small, bert, encoder, tfidf or none.',
  title: 'What a list shows: the headline when it tells the news, and otherwise the summary.',
  kind: 'news, opinion, advert or chatter; null where the model does not tell.',
  tone: 'positive, neutral or negative; null where the model does not tell.',
  cut: 'Whether the summary was made from only a part of the cleaned post; null where that was not recorded.',
};
const COMMENTS = SUMMARY_VIEWS.flatMap((view) =>
  Object.entries(SUMMARY_COMMENTS).map(
    ([column, text]) => `comment on column public.${view}.${column} is '${text}';`,
  ),
);

/** Gives each summary a title, kind, tone and cut. */
export class Titles implements MigrationInterface {
  readonly name = 'Titles0000000000002';

  async up(runner: QueryRunner): Promise<void> {
    await runner.query([...LOCKS, TABLE, FUNCTION, VIEWS, ...COMMENTS].join('\n'));
  }

  down(): Promise<void> {
    return Promise.reject(new Error('a view cannot lose columns and keep its grants: restore a backup'));
  }
}
