export const TABLES = `
-- count(*) takes longer as tables grow, and the page asks for these all the time.
create table zhaiyao_private.counters (name text primary key, value bigint not null default 0);
insert into zhaiyao_private.counters (name) values ('accepted_posts'), ('stored_posts'), ('last_seq');

create table zhaiyao_private.accepted_posts (
  source text collate "C",
  post_id text collate "C",
  accepted_at timestamptz not null default now(),
  primary key (source, post_id)
);

-- One row per post and model version.
create table zhaiyao_private.summaries (
  seq bigint primary key,               -- in commit order, with no gaps
  newest boolean not null,              -- true for one row of each post
  timeline_at timestamptz(3) not null,  -- posted_at or, without one, when the post was first stored
  source text collate "C" not null,
  post_id text collate "C" not null,
  author text,
  url text,
  posted_at timestamptz,
  text text not null,
  headline text,
  hashtags text[] not null,
  summary text not null,
  method text not null,
  pieces jsonb not null,
  keywords text[] not null,
  score double precision,
  model_version text collate "C" not null,
  summarized_at timestamptz not null,
  selector text not null,
  search jsonb not null,
  fingerprint text collate "C" not null,
  terms integer[] not null,             -- searchTerms() of the text and the summary
  unique (source, post_id, model_version)
) with (toast_tuple_target = 8160);     -- compressing a row of usual size costs more than it saves

create index summaries_timeline on zhaiyao_private.summaries (timeline_at, seq) where newest;
create index summaries_copies on zhaiyao_private.summaries (fingerprint, timeline_at, seq) where newest;
create index summaries_terms on zhaiyao_private.summaries using gin (terms) where newest;

-- The hashtags of the newest rows, in timeline order, which an index on the array could not give.
create table zhaiyao_private.hashtags (
  hashtag text collate "C",
  timeline_at timestamptz(3),
  seq bigint,
  primary key (hashtag, timeline_at, seq)
);
create index hashtags_timeline on zhaiyao_private.hashtags (timeline_at);

create table zhaiyao_private.dead_letters (
  id bigserial primary key,
  identity text collate "C" not null unique,  -- the same each time that a message is delivered
  stage text not null,
  reason text not null,
  source text collate "C",
  post_id text collate "C",
  payload text not null,
  retry_topic text not null,
  retry_message bytea not null,
  time timestamptz not null default now()
);
create index dead_letters_post on zhaiyao_private.dead_letters (source, post_id);

create table zhaiyao_private.replays (
  id serial primary key,
  state text not null default 'running',
  request jsonb not null,
  position jsonb,
  total integer,
  sent integer not null default 0,
  done integer not null default 0,
  unreadable integer not null default 0,
  error text,
  leased_by text,
  leased_until timestamptz,
  created_at timestamptz not null default now()
);

create table zhaiyao_private.feeds (
  url text primary key,  -- as status shows it
  etag text,
  last_modified text,
  polled_at timestamptz,
  succeeded_at timestamptz,
  failures integer not null default 0,
  error text,
  posts integer not null default 0
);
`;
