// No statement here rewrites a table. The history of a post of the first release is read from its summary.
export const TABLES = `
alter table zhaiyao_private.accepted_posts
  add column text text,      -- the present text; null as long as the post is what its summary says
  add column history jsonb,  -- the rest of its PostHistory, but for the earlier texts
  add column version integer not null default 0;
create index accepted_posts_time on zhaiyao_private.accepted_posts (accepted_at);

create table zhaiyao_private.revisions (
  source text collate "C" not null,
  post_id text collate "C" not null,
  text text not null,
  summary text,
  accepted_at timestamptz not null,
  marks jsonb,  -- the rest of its KnownText
  foreign key (source, post_id) references zhaiyao_private.accepted_posts on update cascade on delete cascade
);
create unique index revisions_text on zhaiyao_private.revisions (source, post_id, md5(text));

create table zhaiyao_private.deletions (
  seq bigint primary key,                 -- shared with summaries
  key_hash text collate "C" not null unique,
  source_hash text collate "C" not null,  -- these two let a deletion be undone by source or by id
  id_hash text collate "C" not null,
  lifted boolean not null default false,  -- undone, and listed until the post has a row again
  source text collate "C",                -- these two are kept until the summaries topic has been told
  post_id text collate "C"
);

create table zhaiyao_private.followers (
  name text primary key,
  seq bigint not null default 0,
  leased_by text,
  leased_until timestamptz not null default now()
);

alter table zhaiyao_private.replays
  add column model_version text,
  add column added integer,  -- these two are null for a replay of the first release
  add column changed integer;
alter table zhaiyao_private.replays alter added set default 0, alter changed set default 0;

alter table zhaiyao_private.summaries
  add column replay_id integer,
  add column reposts bigint,
  add column comments bigint,
  add column likes bigint,
  add column extra jsonb,
  add column accepted_at timestamptz,  -- of this text
  add column from_file boolean;

create index summaries_author on zhaiyao_private.summaries (author, posted_at) where author is not null;
create index summaries_posted on zhaiyao_private.summaries (posted_at);
create index summaries_summarized on zhaiyao_private.summaries (summarized_at);
create index summaries_replay on zhaiyao_private.summaries (replay_id) where replay_id is not null;
create index summaries_hashtags on zhaiyao_private.summaries using gin (hashtags);
create index summaries_keywords on zhaiyao_private.summaries using gin (keywords);
`;
