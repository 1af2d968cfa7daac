SET statement_timeout = 0;
SET lock_timeout = 0;
SET idle_in_transaction_session_timeout = 0;
SET client_encoding = 'UTF8';
SET standard_conforming_strings = on;
SELECT pg_catalog.set_config('search_path', '', false);
SET check_function_bodies = false;
SET xmloption = content;
SET client_min_messages = warning;
SET row_security = off;
CREATE SCHEMA zhaiyao_log;
CREATE SCHEMA zhaiyao_private;
CREATE FUNCTION zhaiyao_private.record_accepted(sources text[], post_ids text[]) RETURNS void
    LANGUAGE plpgsql
    AS $$
declare
  added integer;
begin
  -- In one order everywhere, so that two writers cannot deadlock.
  insert into zhaiyao_private.accepted_posts (source, post_id)
    select * from unnest(sources, post_ids) order by 1, 2 on conflict do nothing;
  get diagnostics added = row_count;
  if added > 0 then
    update zhaiyao_private.counters set value = value + added where name = 'accepted_posts';
  end if;
end $$;
CREATE FUNCTION zhaiyao_private.store_summaries(batch json) RETURNS integer
    LANGUAGE plpgsql
    SET enable_seqscan TO 'off'
    AS $$
declare
  fresh zhaiyao_private.summaries;
  earlier record;
  first_seq bigint;
  last_seq bigint;
  sources text[] := '{}';
  post_ids text[] := '{}';
begin
  -- This lock is held until the commit, so no reader sees a row before all rows with a lower seq.
  select value into first_seq from zhaiyao_private.counters where name = 'last_seq' for update;
  last_seq := first_seq;
  for fresh in select * from json_populate_recordset(null::zhaiyao_private.summaries, batch) loop
    continue when exists (
      select from zhaiyao_private.summaries
      where (source, post_id, model_version) = (fresh.source, fresh.post_id, fresh.model_version));
    update zhaiyao_private.summaries set newest = false
      where (source, post_id) = (fresh.source, fresh.post_id) and newest
      returning seq, timeline_at into earlier;
    if found then
      delete from zhaiyao_private.hashtags where timeline_at = earlier.timeline_at and seq = earlier.seq;
    else
      sources := sources || fresh.source;
      post_ids := post_ids || fresh.post_id;
    end if;
    last_seq := last_seq + 1;
    fresh.seq := last_seq;
    fresh.newest := true;
    fresh.summarized_at := clock_timestamp();
    fresh.timeline_at := coalesce(fresh.posted_at, earlier.timeline_at, fresh.summarized_at);
    insert into zhaiyao_private.summaries values (fresh.*);
    insert into zhaiyao_private.hashtags
      select distinct hashtag, fresh.timeline_at, fresh.seq from unnest(fresh.hashtags) hashtag;
  end loop;
  update zhaiyao_private.counters
    set value = case name when 'last_seq' then last_seq else value + cardinality(sources) end
    where name in ('last_seq', 'stored_posts');
  -- Posts that other producers wrote to the topic have not passed through ingest.
  perform zhaiyao_private.record_accepted(sources, post_ids);
  -- A post that failed once and was sent again is no longer dead.
  delete from zhaiyao_private.dead_letters where identity = any (
    array(select 'post ' || json_build_array(source, post_id) from unnest(sources, post_ids) key (source, post_id)));
  return last_seq - first_seq;
end $$;
SET default_tablespace = '';
SET default_table_access_method = heap;
CREATE TABLE zhaiyao_private.summaries (
    seq bigint NOT NULL,
    newest boolean NOT NULL,
    timeline_at timestamp(3) with time zone NOT NULL,
    source text NOT NULL COLLATE pg_catalog."C",
    post_id text NOT NULL COLLATE pg_catalog."C",
    author text,
    url text,
    posted_at timestamp with time zone,
    text text NOT NULL,
    headline text,
    hashtags text[] NOT NULL,
    summary text NOT NULL,
    method text NOT NULL,
    pieces jsonb NOT NULL,
    keywords text[] NOT NULL,
    score double precision,
    model_version text NOT NULL COLLATE pg_catalog."C",
    summarized_at timestamp with time zone NOT NULL,
    selector text NOT NULL,
    search jsonb NOT NULL,
    fingerprint text NOT NULL COLLATE pg_catalog."C",
    terms integer[] NOT NULL
)
WITH (toast_tuple_target='8160');
CREATE VIEW public.copy_groups AS
 SELECT groups.fingerprint,
    groups.copies,
    groups.summary,
    groups.first_posted_at,
    groups.last_posted_at
   FROM ( SELECT summaries.fingerprint,
            count(*) AS copies,
            (array_agg(summaries.summary ORDER BY summaries.timeline_at DESC, summaries.seq DESC))[1] AS summary,
            min(summaries.posted_at) AS first_posted_at,
            max(summaries.posted_at) AS last_posted_at
           FROM zhaiyao_private.summaries
          WHERE summaries.newest
          GROUP BY summaries.fingerprint) groups;
COMMENT ON VIEW public.copy_groups IS 'One row per cleaned text: a post with its reposts and copies.';
COMMENT ON COLUMN public.copy_groups.fingerprint IS 'A hash of the cleaned text. Join summaries on it for the posts of the group.';
COMMENT ON COLUMN public.copy_groups.copies IS 'How many posts have this cleaned text.';
COMMENT ON COLUMN public.copy_groups.summary IS 'The summary of the latest post of the group.';
COMMENT ON COLUMN public.copy_groups.first_posted_at IS 'The earliest date in the group.';
COMMENT ON COLUMN public.copy_groups.last_posted_at IS 'The latest date in the group.';
CREATE VIEW public.summaries AS
 SELECT summaries.source,
    summaries.post_id,
    summaries.author,
    summaries.url,
    summaries.posted_at,
    summaries.text,
    summaries.headline,
    summaries.hashtags,
    summaries.summary,
    summaries.method,
    summaries.pieces,
    summaries.keywords,
    summaries.score,
    summaries.model_version,
    summaries.summarized_at,
    summaries.selector,
    summaries.search,
    summaries.fingerprint
   FROM zhaiyao_private.summaries
  WHERE summaries.newest;
COMMENT ON VIEW public.summaries IS 'The newest summary of each post.';
COMMENT ON COLUMN public.summaries.source IS 'Where the post came from. With post_id, the key of a post.';
COMMENT ON COLUMN public.summaries.post_id IS 'The id of the post within its source.';
COMMENT ON COLUMN public.summaries.author IS 'The author, where the post named one.';
COMMENT ON COLUMN public.summaries.url IS 'The address of the post, where it had one.';
COMMENT ON COLUMN public.summaries.posted_at IS 'When the post was written; null where it had no readable date.';
COMMENT ON COLUMN public.summaries.text IS 'The post as received, less NUL and halves of surrogate pairs.';
COMMENT ON COLUMN public.summaries.headline IS 'The leading 【headline】 of the post, which the model does not see.';
COMMENT ON COLUMN public.summaries.hashtags IS 'The hashtags of the post, without their marks.';
COMMENT ON COLUMN public.summaries.summary IS 'The summary; empty where method is skipped.';
COMMENT ON COLUMN public.summaries.method IS 'lccn (the model), verbatim (the post is as short as a summary) or skipped (too little Chinese).';
COMMENT ON COLUMN public.summaries.pieces IS 'The summary as {text, copied, start} items. A copied piece starts at offset start of text, in code points from 0.';
COMMENT ON COLUMN public.summaries.keywords IS 'The keywords that the selector chose, best first.';
COMMENT ON COLUMN public.summaries.score IS 'Log probability of the summary per character; null unless method is lccn.';
COMMENT ON COLUMN public.summaries.model_version IS 'The name of the model and a hash of its files.';
COMMENT ON COLUMN public.summaries.summarized_at IS 'When this row was stored.';
COMMENT ON COLUMN public.summaries.selector IS 'The keyword selector that made this row: bert, encoder, tfidf or none.';
COMMENT ON COLUMN public.summaries.search IS 'The beam search settings that made this row.';
COMMENT ON COLUMN public.summaries.fingerprint IS 'A hash of the cleaned text, which reposts and copies share.';
CREATE VIEW public.copies_by_author AS
 SELECT summaries.author,
    summaries.summary,
    groups.copies
   FROM (public.summaries
     JOIN ( SELECT copy_groups.fingerprint,
            copy_groups.copies
           FROM public.copy_groups) groups USING (fingerprint));
CREATE TABLE zhaiyao_private.dead_letters (
    id bigint NOT NULL,
    identity text NOT NULL COLLATE pg_catalog."C",
    stage text NOT NULL,
    reason text NOT NULL,
    source text COLLATE pg_catalog."C",
    post_id text COLLATE pg_catalog."C",
    payload text NOT NULL,
    retry_topic text NOT NULL,
    retry_message bytea NOT NULL,
    "time" timestamp with time zone DEFAULT now() NOT NULL
);
CREATE VIEW public.dead_letters AS
 SELECT dead_letters.id,
    dead_letters.stage,
    dead_letters.reason,
    dead_letters.payload,
    dead_letters."time",
    dead_letters.source,
    dead_letters.post_id
   FROM zhaiyao_private.dead_letters;
COMMENT ON VIEW public.dead_letters IS 'Messages that could not be summarized.';
COMMENT ON COLUMN public.dead_letters.id IS 'The number to give to zhaiyao dead-letters retry.';
COMMENT ON COLUMN public.dead_letters.stage IS 'The stage that gave up: segmenter, selector or summarizer.';
COMMENT ON COLUMN public.dead_letters.reason IS 'Why it gave up.';
COMMENT ON COLUMN public.dead_letters.payload IS 'The post as JSON or, where none could be read, the message. Unreadable bytes and NUL show as U+FFFD.';
COMMENT ON COLUMN public.dead_letters."time" IS 'When it last failed.';
COMMENT ON COLUMN public.dead_letters.source IS 'The source of the post, where it could be read.';
COMMENT ON COLUMN public.dead_letters.post_id IS 'The id of the post, where it could be read.';
CREATE VIEW public.summary_versions AS
 SELECT summaries.source,
    summaries.post_id,
    summaries.author,
    summaries.url,
    summaries.posted_at,
    summaries.text,
    summaries.headline,
    summaries.hashtags,
    summaries.summary,
    summaries.method,
    summaries.pieces,
    summaries.keywords,
    summaries.score,
    summaries.model_version,
    summaries.summarized_at,
    summaries.selector,
    summaries.search,
    summaries.fingerprint
   FROM zhaiyao_private.summaries;
COMMENT ON VIEW public.summary_versions IS 'One row per post and model version.';
COMMENT ON COLUMN public.summary_versions.source IS 'Where the post came from. With post_id, the key of a post.';
COMMENT ON COLUMN public.summary_versions.post_id IS 'The id of the post within its source.';
COMMENT ON COLUMN public.summary_versions.author IS 'The author, where the post named one.';
COMMENT ON COLUMN public.summary_versions.url IS 'The address of the post, where it had one.';
COMMENT ON COLUMN public.summary_versions.posted_at IS 'When the post was written; null where it had no readable date.';
COMMENT ON COLUMN public.summary_versions.text IS 'The post as received, less NUL and halves of surrogate pairs.';
COMMENT ON COLUMN public.summary_versions.headline IS 'The leading 【headline】 of the post, which the model does not see.';
COMMENT ON COLUMN public.summary_versions.hashtags IS 'The hashtags of the post, without their marks.';
COMMENT ON COLUMN public.summary_versions.summary IS 'The summary; empty where method is skipped.';
COMMENT ON COLUMN public.summary_versions.method IS 'lccn (the model), verbatim (the post is as short as a summary) or skipped (too little Chinese).';
COMMENT ON COLUMN public.summary_versions.pieces IS 'The summary as {text, copied, start} items. A copied piece starts at offset start of text, in code points from 0.';
COMMENT ON COLUMN public.summary_versions.keywords IS 'The keywords that the selector chose, best first.';
COMMENT ON COLUMN public.summary_versions.score IS 'Log probability of the summary per character; null unless method is lccn.';
COMMENT ON COLUMN public.summary_versions.model_version IS 'The name of the model and a hash of its files.';
COMMENT ON COLUMN public.summary_versions.summarized_at IS 'When this row was stored.';
COMMENT ON COLUMN public.summary_versions.selector IS 'The keyword selector that made this row: bert, encoder, tfidf or none.';
COMMENT ON COLUMN public.summary_versions.search IS 'The beam search settings that made this row.';
COMMENT ON COLUMN public.summary_versions.fingerprint IS 'A hash of the cleaned text, which reposts and copies share.';
CREATE TABLE zhaiyao_log.messages (
    topic text NOT NULL,
    message_offset bigint NOT NULL,
    published_at timestamp with time zone NOT NULL,
    key bytea NOT NULL,
    value bytea NOT NULL
)
WITH (toast_tuple_target='8160');
ALTER TABLE ONLY zhaiyao_log.messages ALTER COLUMN value SET STORAGE EXTERNAL;
CREATE TABLE zhaiyao_log.topics (
    name text NOT NULL,
    next_offset bigint DEFAULT 0 NOT NULL
);
CREATE TABLE zhaiyao_private.accepted_posts (
    source text NOT NULL COLLATE pg_catalog."C",
    post_id text NOT NULL COLLATE pg_catalog."C",
    accepted_at timestamp with time zone DEFAULT now() NOT NULL
);
CREATE TABLE zhaiyao_private.counters (
    name text NOT NULL,
    value bigint DEFAULT 0 NOT NULL
);
CREATE SEQUENCE zhaiyao_private.dead_letters_id_seq
    START WITH 1
    INCREMENT BY 1
    NO MINVALUE
    NO MAXVALUE
    CACHE 1;
ALTER SEQUENCE zhaiyao_private.dead_letters_id_seq OWNED BY zhaiyao_private.dead_letters.id;
CREATE TABLE zhaiyao_private.feeds (
    url text NOT NULL,
    etag text,
    last_modified text,
    polled_at timestamp with time zone,
    succeeded_at timestamp with time zone,
    failures integer DEFAULT 0 NOT NULL,
    error text,
    posts integer DEFAULT 0 NOT NULL
);
CREATE TABLE zhaiyao_private.hashtags (
    hashtag text NOT NULL COLLATE pg_catalog."C",
    timeline_at timestamp(3) with time zone NOT NULL,
    seq bigint NOT NULL
);
CREATE TABLE zhaiyao_private.migrations (
    id integer NOT NULL,
    "timestamp" bigint NOT NULL,
    name character varying NOT NULL
);
CREATE SEQUENCE zhaiyao_private.migrations_id_seq
    AS integer
    START WITH 1
    INCREMENT BY 1
    NO MINVALUE
    NO MAXVALUE
    CACHE 1;
ALTER SEQUENCE zhaiyao_private.migrations_id_seq OWNED BY zhaiyao_private.migrations.id;
CREATE TABLE zhaiyao_private.replays (
    id integer NOT NULL,
    state text DEFAULT 'running'::text NOT NULL,
    request jsonb NOT NULL,
    "position" jsonb,
    total integer,
    sent integer DEFAULT 0 NOT NULL,
    done integer DEFAULT 0 NOT NULL,
    unreadable integer DEFAULT 0 NOT NULL,
    error text,
    leased_by text,
    leased_until timestamp with time zone,
    created_at timestamp with time zone DEFAULT now() NOT NULL
);
CREATE SEQUENCE zhaiyao_private.replays_id_seq
    AS integer
    START WITH 1
    INCREMENT BY 1
    NO MINVALUE
    NO MAXVALUE
    CACHE 1;
ALTER SEQUENCE zhaiyao_private.replays_id_seq OWNED BY zhaiyao_private.replays.id;
ALTER TABLE ONLY zhaiyao_private.dead_letters ALTER COLUMN id SET DEFAULT nextval('zhaiyao_private.dead_letters_id_seq'::regclass);
ALTER TABLE ONLY zhaiyao_private.migrations ALTER COLUMN id SET DEFAULT nextval('zhaiyao_private.migrations_id_seq'::regclass);
ALTER TABLE ONLY zhaiyao_private.replays ALTER COLUMN id SET DEFAULT nextval('zhaiyao_private.replays_id_seq'::regclass);
INSERT INTO zhaiyao_log.messages VALUES ('keywords', 0, '2026-12-29 17:32:07.287+00', '\x746f776e2f61742d73756d6d6172697a6572', '\x7b22736368656d61223a227a68616979616f2e6b6579776f7264732f31222c22706f7374223a7b22736f75726365223a22746f776e222c226964223a2261742d73756d6d6172697a6572222c2274657874223a22e38090e4b89ce69d91e5b08fe5ada6e696b0e9a39fe5a082e590afe794a8e38091e4b89ce69d91e5b08fe5ada6e79a84e696b0e9a39fe5a082e4bb8ae5a4a9e6ada3e5bc8fe590afe794a8efbc8ce58fafe4bba5e5908ce697b6e5aeb9e7bab3e4b889e799bee5908de5ada6e7949fe5b0b1e9a490efbc8ce58d88e9a490e79a84e4bbb7e6a0bce4bf9de68c81e4b88de58f98e38082222c22617574686f72223a22e99d92e7a6bee99587e58f91e5b883222c2275726c223a2268747470733a2f2f6578616d706c652e636f6d2f61742d73756d6d6172697a6572222c22637265617465645f6174223a22323032352d30332d30345430323a30303a30302e3030305a227d2c2261636365707465645f6174223a313739383536353532373137342c2273656c6563746564223a7b226d6574686f64223a226c63636e222c22686561646c696e65223a22e4b89ce69d91e5b08fe5ada6e696b0e9a39fe5a082e590afe794a8222c226861736874616773223a5b5d2c2266696e6765727072696e74223a226336353064643431323036636638643762653830323532396333616665366631222c226c617474696365223a7b2274657874223a22e4b89ce69d91e5b08fe5ada6e79a84e696b0e9a39fe5a082e4bb8ae5a4a9e6ada3e5bc8fe590afe794a8efbc8ce58fafe4bba5e5908ce697b6e5aeb9e7bab3e4b889e799bee5908de5ada6e7949fe5b0b1e9a490efbc8ce58d88e9a490e79a84e4bbb7e6a0bce4bf9de68c81e4b88de58f98e38082222c22776f726473223a5b5b302c325d2c5b322c345d2c5b362c385d2c5b382c31305d2c5b31302c31325d2c5b31322c31345d2c5b31352c31375d2c5b31372c31395d2c5b31392c32315d2c5b32312c32335d2c5b32312c32345d2c5b32342c32365d2c5b32362c32385d2c5b32392c33315d2c5b33322c33345d2c5b33342c33365d2c5b33362c33385d5d7d2c226f666673657473223a5b31312c31322c31332c31342c31352c31362c31372c31382c31392c32302c32312c32322c32332c32342c32352c32362c32372c32382c32392c33302c33312c33322c33332c33342c33352c33362c33372c33382c33392c34302c34312c34322c34332c34342c34352c34362c34372c34382c34395d2c227365676d656e74657273223a5b226a696562612d686d6d222c226a69656261222c22696375225d2c2273656c6563746f72223a22656e636f646572222c226b6579776f726473223a5b5d7d7d');
INSERT INTO zhaiyao_log.messages VALUES ('lattices', 1, '2026-12-29 17:32:20.255+00', '\x746f776e2f61742d73656c6563746f72', '\x7b22736368656d61223a227a68616979616f2e6c6174746963652f31222c22706f7374223a7b22736f75726365223a22746f776e222c226964223a2261742d73656c6563746f72222c2274657874223a2223e5819ce6b0b4e9809ae79fa52320e59ba0e4b8bae69bb4e68da2e88081e697a7e7aea1e98193efbc8ce99d92e7a6bee99587e8a5bfe8a197e69cace591a8e59b9be4b88ae58d88e585abe782b9e588b0e4b88be58d88e4b8a4e782b9e69a82e5819ce4be9be6b0b4efbc8ce8afb7e6b2bfe8a197e4bd8fe688b7e68f90e5898de582a8e6b0b4e38082222c22617574686f72223a22e99d92e7a6bee99587e58f91e5b883222c2275726c223a2268747470733a2f2f6578616d706c652e636f6d2f61742d73656c6563746f72222c22637265617465645f6174223a22323032352d30332d30345430323a30303a30302e3030305a227d2c2261636365707465645f6174223a313739383536353533393637392c227072657061726564223a7b226d6574686f64223a226c63636e222c22686561646c696e65223a6e756c6c2c226861736874616773223a5b22e5819ce6b0b4e9809ae79fa5225d2c2266696e6765727072696e74223a226263626530313737356633613465623732313937346231626562373031653766222c226c617474696365223a7b2274657874223a22e59ba0e4b8bae69bb4e68da2e88081e697a7e7aea1e98193efbc8ce99d92e7a6bee99587e8a5bfe8a197e69cace591a8e59b9be4b88ae58d88e585abe782b9e588b0e4b88be58d88e4b8a4e782b9e69a82e5819ce4be9be6b0b4efbc8ce8afb7e6b2bfe8a197e4bd8fe688b7e68f90e5898de582a8e6b0b4e38082222c22776f726473223a5b5b302c325d2c5b322c345d2c5b342c365d2c5b362c385d2c5b392c31315d2c5b31322c31345d2c5b31342c31365d2c5b31352c31375d2c5b31372c31395d2c5b31392c32315d2c5b32302c32325d2c5b32322c32345d2c5b32342c32365d2c5b32362c32385d2c5b32382c33305d2c5b33322c33345d2c5b33342c33365d2c5b33362c33385d2c5b33382c34305d5d7d2c226f666673657473223a5b372c382c392c31302c31312c31322c31332c31342c31352c31362c31372c31382c31392c32302c32312c32322c32332c32342c32352c32362c32372c32382c32392c33302c33312c33322c33332c33342c33352c33362c33372c33382c33392c34302c34312c34322c34332c34342c34352c34362c34375d2c227365676d656e74657273223a5b226a696562612d686d6d222c226a69656261222c22696375225d7d7d');
INSERT INTO zhaiyao_log.messages VALUES ('posts', 2, '2026-12-29 17:32:33.854+00', '\x746f776e2f61742d7365676d656e746572', '\x7b22736368656d61223a227a68616979616f2e706f73742f31222c22736f75726365223a22746f776e222c226964223a2261742d7365676d656e746572222c2274657874223a22e99587e58dabe7949fe999a2e4bb8ee4b88be69c88e8b5b7e6af8fe591a8e4ba8ce5bc80e8aebee5a49ce997b4e997a8e8af8aefbc8ce58685e7a791e5928ce584bfe7a791e983bde69c89e58cbbe7949fe580bce78fadefbc8ce696b9e4bebfe799bde5a4a9e4b88ae78fade79a84e5b185e6b091e5b0b1e8bf91e79c8be79785e38082222c22617574686f72223a22e99d92e7a6bee99587e58f91e5b883222c2275726c223a2268747470733a2f2f6578616d706c652e636f6d2f61742d7365676d656e746572222c22637265617465645f6174223a22323032352d30332d30345430323a30303a30302e3030305a227d');
INSERT INTO zhaiyao_log.topics VALUES ('replay-posts', 0);
INSERT INTO zhaiyao_log.topics VALUES ('lattices', 2);
INSERT INTO zhaiyao_log.topics VALUES ('replay-lattices', 0);
INSERT INTO zhaiyao_log.topics VALUES ('keywords', 1);
INSERT INTO zhaiyao_log.topics VALUES ('replay-keywords', 0);
INSERT INTO zhaiyao_log.topics VALUES ('posts', 3);
INSERT INTO zhaiyao_private.accepted_posts VALUES ('fair', 'fair', '2026-12-29 17:30:54.876309+00');
INSERT INTO zhaiyao_private.accepted_posts VALUES ('town', '1', '2026-12-29 17:30:55.603808+00');
INSERT INTO zhaiyao_private.accepted_posts VALUES ('town', '2', '2026-12-29 17:30:55.603808+00');
INSERT INTO zhaiyao_private.accepted_posts VALUES ('town', '3', '2026-12-29 17:30:55.603808+00');
INSERT INTO zhaiyao_private.accepted_posts VALUES ('town', '4', '2026-12-29 17:30:55.603808+00');
INSERT INTO zhaiyao_private.accepted_posts VALUES ('town', '5', '2026-12-29 17:30:55.603808+00');
INSERT INTO zhaiyao_private.accepted_posts VALUES ('town', 'refused', '2026-12-29 17:30:55.603808+00');
INSERT INTO zhaiyao_private.accepted_posts VALUES ('town', 'at-summarizer', '2026-12-29 17:31:14.007784+00');
INSERT INTO zhaiyao_private.accepted_posts VALUES ('town', 'at-selector', '2026-12-29 17:31:34.2523+00');
INSERT INTO zhaiyao_private.accepted_posts VALUES ('town', 'at-segmenter', '2026-12-29 17:31:49.212906+00');
INSERT INTO zhaiyao_private.counters VALUES ('stored_posts', 6);
INSERT INTO zhaiyao_private.counters VALUES ('last_seq', 8);
INSERT INTO zhaiyao_private.counters VALUES ('accepted_posts', 10);
INSERT INTO zhaiyao_private.dead_letters VALUES (1, 'message posts 0 7 zMiOCVfqZ61DWlMLawePlR0d8eOkqGbeDniTvry/YpQ=', 'segmenter', 'the message is not JSON in UTF-8: Unterminated string in JSON at position 11', NULL, NULL, '{"text": "断', 'posts', '\x7b2274657874223a2022e696ad', '2026-12-29 17:30:56.212312+00');
INSERT INTO zhaiyao_private.dead_letters VALUES (2, 'post ["town", "refused"]', 'summarizer', 'new row for relation "summaries" violates check constraint "for_a_while"', 'town', 'refused', '{"schema":"zhaiyao.post/1","source":"town","id":"refused","text":"#青禾农事# 镇农技站下周三在东村晒场举办果树修剪培训，种植户可以免费参加，现场还会发放两百份防虫手册。","author":"青禾镇发布","url":"https://example.com/refused","created_at":"2025-03-04T02:00:00.000Z"}', 'posts', '\x7b22736368656d61223a227a68616979616f2e706f73742f31222c22736f75726365223a22746f776e222c226964223a2272656675736564222c2274657874223a2223e99d92e7a6bee5869ce4ba8b2320e99587e5869ce68a80e7ab99e4b88be591a8e4b889e59ca8e4b89ce69d91e69992e59cbae4b8bee58a9ee69e9ce6a091e4bfaee589aae59fb9e8aeadefbc8ce7a78de6a48de688b7e58fafe4bba5e5858de8b4b9e58f82e58aa0efbc8ce78eb0e59cbae8bf98e4bc9ae58f91e694bee4b8a4e799bee4bbbde998b2e899abe6898be5868ce38082222c22617574686f72223a22e99d92e7a6bee99587e58f91e5b883222c2275726c223a2268747470733a2f2f6578616d706c652e636f6d2f72656675736564222c22637265617465645f6174223a22323032352d30332d30345430323a30303a30302e3030305a227d', '2026-12-29 17:30:57.460411+00');
INSERT INTO zhaiyao_private.feeds VALUES ('http://127.0.0.1:40569/feed.xml', '"1"', NULL, '2026-12-29 17:32:34.563+00', '2026-12-29 17:32:34.563+00', 0, NULL, 1);
INSERT INTO zhaiyao_private.hashtags VALUES ('出行提示', '2025-03-04 02:00:00+00', 7);
INSERT INTO zhaiyao_private.hashtags VALUES ('出行提示', '2025-03-04 03:30:00+00', 8);
INSERT INTO zhaiyao_private.migrations VALUES (1, 1, 'InitialSchema0000000000001');
INSERT INTO zhaiyao_private.migrations VALUES (2, 1700000000000, 'EmbeddedLog1700000000000');
INSERT INTO zhaiyao_private.replays VALUES (1, 'done', '{"model": {"folder": "/tmp/models/second", "version": "second@b2eb2e8a7629"}, "hashtag": "出行提示"}', '{"at": "2025-03-04T03:30:00.000Z", "id": "2", "source": "town"}', 2, 2, 2, 0, NULL, '20c92c23-9e05-4f8c-8b4d-6b1554b12393', '2026-12-29 17:31:12.014234+00', '2026-12-29 17:31:00.458476+00');
INSERT INTO zhaiyao_private.summaries VALUES (1, true, '2026-12-29 17:30:56.924+00', 'fair', 'fair', NULL, NULL, NULL, '青禾镇春季集市本周日在老码头广场开张，六十多个摊位将出售本地的茶叶、竹器和腌菜，傍晚还有皮影戏。', NULL, '{}', '青禾镇春季集市老码头广场出售茶叶', 'lccn', '[{"text": "青禾", "start": 0, "copied": true}, {"text": "镇", "start": 2, "copied": true}, {"text": "春季", "start": 3, "copied": true}, {"text": "集市", "start": 5, "copied": true}, {"text": "老", "start": 11, "copied": true}, {"text": "码头", "start": 12, "copied": true}, {"text": "广场", "start": 14, "copied": true}, {"text": "出售", "start": 26, "copied": true}, {"text": "茶叶", "start": 31, "copied": true}]', '{青禾,茶叶,春季,集市,码头,竹器,摊位,皮影戏,本周,出售}', -0.75, 'lccn-small@c7d4e10b294f', '2026-12-29 17:30:56.924075+00', 'encoder', '{"beam": 10, "rules": true, "style": "lcsts", "margin": 2.75, "masked": false, "salience": 1, "wordBeam": true, "maxLength": 30, "minLength": 12, "shortlist": 500}', '0598058e63878002c323faa4278e5438', '{-1756202562,2042533191,-1790482907,1713724259,1533253318,-1765384702,1577215788,1730958440,1416127973,1709528872,1462272001,-2147387391,2013354292,1496604287,1585403706,1463443200,1593859872,1366119233,1396791578,1494896170,1311401034,1682591565,1330469894,1543918074,1375360302,1429104428,1730959152,1462793860,1988395830,-2093591562,2063160936,1449677964,1418494284,-2125691940,1351444058,1717211096,-1881643255,1728673454,1991139185,1601266191,1577222145,1463439866,1429111606}');
INSERT INTO zhaiyao_private.summaries VALUES (4, true, '2026-12-29 17:30:57.407+00', 'town', '3', NULL, NULL, NULL, '镇图书馆本周六起延长开放到晚上九点，二楼新添了四十个自习座位，读者凭借书证就能在前台预约[鼓掌]📚', NULL, '{}', '镇图书馆本周六起延长开放自习座位', 'lccn', '[{"text": "镇", "start": 0, "copied": true}, {"text": "图书馆", "start": 1, "copied": true}, {"text": "本", "start": 4, "copied": true}, {"text": "周六", "start": 5, "copied": true}, {"text": "起", "start": 7, "copied": true}, {"text": "延长", "start": 8, "copied": true}, {"text": "开放", "start": 10, "copied": true}, {"text": "自习", "start": 26, "copied": true}, {"text": "座位", "start": 28, "copied": true}]', '{图书馆,延长,周六,自习,座位,二楼,开放,书证,九点,四十}', -0.505, 'lccn-small@c7d4e10b294f', '2026-12-29 17:30:57.407066+00', 'encoder', '{"beam": 10, "rules": true, "style": "lcsts", "margin": 2.75, "masked": false, "salience": 1, "wordBeam": true, "maxLength": 30, "minLength": 12, "shortlist": 500}', '438300ef06085dd5a124c1c112335769', '{-1790486786,1459506790,1315346822,-1719245012,1730958440,1416122733,1366134135,-1921556746,1593218431,-1786814720,1593861438,1698583088,1378903642,1717194250,1309298269,1314746553,1317824892,1769760176,1706061307,1845186182,1317426907,1457214273,1396788778,1311408618,-2115350944,1314938535,1588023117,-1946451963,-2147134995,1374507039,1344228966,1315343297,-1950262223,1546748157,-2130880728,1462260301,1380799472,1408276612,-1736147290,-1626119284,1698595306}');
INSERT INTO zhaiyao_private.summaries VALUES (5, true, '2025-03-04 02:00:00+00', 'town', '4', '青禾镇发布', 'https://example.com/4', '2025-03-04 02:00:00+00', '河边的桃花开了', NULL, '{}', '河边的桃花开了', 'verbatim', '[{"text": "河边的桃花开了", "start": 0, "copied": true}]', '{桃花开,河边}', NULL, 'lccn-small@c7d4e10b294f', '2026-12-29 17:30:57.42545+00', 'encoder', '{"beam": 10, "rules": true, "style": "lcsts", "margin": 2.75, "masked": false, "salience": 1, "wordBeam": true, "maxLength": 30, "minLength": 12, "shortlist": 500}', 'e36b8980863e69e7569e370ab22a68da', '{1823707065,-1883670908,1988388931,1749254833,-2102305024,1593855622}');
INSERT INTO zhaiyao_private.summaries VALUES (6, true, '2025-03-04 02:00:00+00', 'town', '5', '青禾镇发布', 'https://example.com/5', '2025-03-04 02:00:00+00', 'Market day is on Friday.', NULL, '{}', 'Market day is on Friday.', 'verbatim', '[{"text": "Market", "start": 0, "copied": true}, {"text": " ", "start": null, "copied": false}, {"text": "day", "start": 7, "copied": true}, {"text": " ", "start": null, "copied": false}, {"text": "is", "start": 11, "copied": true}, {"text": " ", "start": null, "copied": false}, {"text": "on", "start": 14, "copied": true}, {"text": " ", "start": null, "copied": false}, {"text": "Friday.", "start": 17, "copied": true}]', '{Market,is,on,Friday}', NULL, 'lccn-small@c7d4e10b294f', '2026-12-29 17:30:57.436429+00', 'encoder', '{"beam": 10, "rules": true, "style": "lcsts", "margin": 2.75, "masked": false, "salience": 1, "wordBeam": true, "maxLength": 30, "minLength": 12, "shortlist": 500}', '2e7f209ec71a97c61e0cf980aeb8150c', '{7143521,6357106,7471211,7012453,6619252,6553697,6357113,6881395,7274606,6684786,7471209,6881380}');
INSERT INTO zhaiyao_private.summaries VALUES (2, false, '2025-03-04 02:00:00+00', 'town', '1', '青禾镇发布', 'https://example.com/1', '2025-03-04 02:00:00+00', '【青禾桥明起封闭维修】#出行提示# 镇交通站通知，青禾桥明天起封闭维修二十天，过河车辆请绕行南边的柳湾桥，行人可以走临时便桥。', '青禾桥明起封闭维修', '{出行提示}', '青禾桥明天起封闭维修二十天', 'lccn', '[{"text": "青禾", "start": 25, "copied": true}, {"text": "桥", "start": 27, "copied": true}, {"text": "明天", "start": 28, "copied": true}, {"text": "起", "start": 30, "copied": true}, {"text": "封闭", "start": 31, "copied": true}, {"text": "维修", "start": 33, "copied": true}, {"text": "二十天", "start": 35, "copied": true}]', '{青禾,维修,封闭,过河,二十天,明天,便桥,柳湾,车辆,南边}', -0.229, 'lccn-small@c7d4e10b294f', '2026-12-29 17:30:57.372858+00', 'encoder', '{"beam": 10, "rules": true, "style": "lcsts", "margin": 2.75, "masked": false, "salience": 1, "wordBeam": true, "maxLength": 30, "minLength": 12, "shortlist": 500}', '6fad4009e0db9aae81e34dd6c5f5457d', '{-1756202562,2042521701,1751475726,1712229751,-1921557503,1543607789,-1779597580,2129940462,1375373388,-2008259632,1674606906,-1790488924,1319407642,-1877312807,2061078554,-1877313563,1712216361,1495895415,1341017740,1317819201,1396791593,-1882755917,1823706982,-1889103994,-1887007753,-1946714411,2127923276,-2008263849,1398247353,-1883670908,1988388851,1744006782,1853778021,-2008265030,1320834031,1408192229,1323666800,-1922019788,1312056822,1710641087,1337944165}');
INSERT INTO zhaiyao_private.summaries VALUES (7, true, '2025-03-04 02:00:00+00', 'town', '1', '青禾镇发布', 'https://example.com/1', '2025-03-04 02:00:00+00', '【青禾桥明起封闭维修】#出行提示# 镇交通站通知，青禾桥明天起封闭维修二十天，过河车辆请绕行南边的柳湾桥，行人可以走临时便桥。', '青禾桥明起封闭维修', '{出行提示}', '青禾桥明天起封闭维修二十天', 'lccn', '[{"text": "青禾", "start": 25, "copied": true}, {"text": "桥", "start": 27, "copied": true}, {"text": "明天", "start": 28, "copied": true}, {"text": "起", "start": 30, "copied": true}, {"text": "封闭", "start": 31, "copied": true}, {"text": "维修", "start": 33, "copied": true}, {"text": "二十天", "start": 35, "copied": true}]', '{青禾,维修,封闭,过河,二十天,明天,便桥,柳湾,车辆,南边}', -0.229, 'second@b2eb2e8a7629', '2026-12-29 17:31:02.045225+00', 'encoder', '{"beam": 10, "rules": true, "style": "lcsts", "margin": 2.75, "masked": false, "salience": 1, "wordBeam": true, "maxLength": 30, "minLength": 12, "shortlist": 500}', '6fad4009e0db9aae81e34dd6c5f5457d', '{-1756202562,2042521701,1751475726,1712229751,-1921557503,1543607789,-1779597580,2129940462,1375373388,-2008259632,1674606906,-1790488924,1319407642,-1877312807,2061078554,-1877313563,1712216361,1495895415,1341017740,1317819201,1396791593,-1882755917,1823706982,-1889103994,-1887007753,-1946714411,2127923276,-2008263849,1398247353,-1883670908,1988388851,1744006782,1853778021,-2008265030,1320834031,1408192229,1323666800,-1922019788,1312056822,1710641087,1337944165}');
INSERT INTO zhaiyao_private.summaries VALUES (3, false, '2025-03-04 03:30:00+00', 'town', '2', '柳湾老周', 'https://example.com/2', '2025-03-04 03:30:00+00', '【青禾桥明起封闭维修】#出行提示# 镇交通站通知，青禾桥明天起封闭维修二十天，过河车辆请绕行南边的柳湾桥，行人可以走临时便桥。', '青禾桥明起封闭维修', '{出行提示}', '青禾桥明天起封闭维修二十天', 'lccn', '[{"text": "青禾", "start": 25, "copied": true}, {"text": "桥", "start": 27, "copied": true}, {"text": "明天", "start": 28, "copied": true}, {"text": "起", "start": 30, "copied": true}, {"text": "封闭", "start": 31, "copied": true}, {"text": "维修", "start": 33, "copied": true}, {"text": "二十天", "start": 35, "copied": true}]', '{青禾,维修,封闭,过河,二十天,明天,便桥,柳湾,车辆,南边}', -0.229, 'lccn-small@c7d4e10b294f', '2026-12-29 17:30:57.386875+00', 'encoder', '{"beam": 10, "rules": true, "style": "lcsts", "margin": 2.75, "masked": false, "salience": 1, "wordBeam": true, "maxLength": 30, "minLength": 12, "shortlist": 500}', '6fad4009e0db9aae81e34dd6c5f5457d', '{-1756202562,2042521701,1751475726,1712229751,-1921557503,1543607789,-1779597580,2129940462,1375373388,-2008259632,1674606906,-1790488924,1319407642,-1877312807,2061078554,-1877313563,1712216361,1495895415,1341017740,1317819201,1396791593,-1882755917,1823706982,-1889103994,-1887007753,-1946714411,2127923276,-2008263849,1398247353,-1883670908,1988388851,1744006782,1853778021,-2008265030,1320834031,1408192229,1323666800,-1922019788,1312056822,1710641087,1337944165}');
INSERT INTO zhaiyao_private.summaries VALUES (8, true, '2025-03-04 03:30:00+00', 'town', '2', '柳湾老周', 'https://example.com/2', '2025-03-04 03:30:00+00', '【青禾桥明起封闭维修】#出行提示# 镇交通站通知，青禾桥明天起封闭维修二十天，过河车辆请绕行南边的柳湾桥，行人可以走临时便桥。', '青禾桥明起封闭维修', '{出行提示}', '青禾桥明天起封闭维修二十天', 'lccn', '[{"text": "青禾", "start": 25, "copied": true}, {"text": "桥", "start": 27, "copied": true}, {"text": "明天", "start": 28, "copied": true}, {"text": "起", "start": 30, "copied": true}, {"text": "封闭", "start": 31, "copied": true}, {"text": "维修", "start": 33, "copied": true}, {"text": "二十天", "start": 35, "copied": true}]', '{青禾,维修,封闭,过河,二十天,明天,便桥,柳湾,车辆,南边}', -0.229, 'second@b2eb2e8a7629', '2026-12-29 17:31:02.045776+00', 'encoder', '{"beam": 10, "rules": true, "style": "lcsts", "margin": 2.75, "masked": false, "salience": 1, "wordBeam": true, "maxLength": 30, "minLength": 12, "shortlist": 500}', '6fad4009e0db9aae81e34dd6c5f5457d', '{-1756202562,2042521701,1751475726,1712229751,-1921557503,1543607789,-1779597580,2129940462,1375373388,-2008259632,1674606906,-1790488924,1319407642,-1877312807,2061078554,-1877313563,1712216361,1495895415,1341017740,1317819201,1396791593,-1882755917,1823706982,-1889103994,-1887007753,-1946714411,2127923276,-2008263849,1398247353,-1883670908,1988388851,1744006782,1853778021,-2008265030,1320834031,1408192229,1323666800,-1922019788,1312056822,1710641087,1337944165}');
SELECT pg_catalog.setval('zhaiyao_private.dead_letters_id_seq', 2, true);
SELECT pg_catalog.setval('zhaiyao_private.migrations_id_seq', 2, true);
SELECT pg_catalog.setval('zhaiyao_private.replays_id_seq', 1, true);
ALTER TABLE ONLY zhaiyao_log.messages
    ADD CONSTRAINT messages_pkey PRIMARY KEY (topic, message_offset);
ALTER TABLE ONLY zhaiyao_log.topics
    ADD CONSTRAINT topics_pkey PRIMARY KEY (name);
ALTER TABLE ONLY zhaiyao_private.migrations
    ADD CONSTRAINT "PK_8c82d7f526340ab734260ea46be" PRIMARY KEY (id);
ALTER TABLE ONLY zhaiyao_private.accepted_posts
    ADD CONSTRAINT accepted_posts_pkey PRIMARY KEY (source, post_id);
ALTER TABLE ONLY zhaiyao_private.counters
    ADD CONSTRAINT counters_pkey PRIMARY KEY (name);
ALTER TABLE ONLY zhaiyao_private.dead_letters
    ADD CONSTRAINT dead_letters_identity_key UNIQUE (identity);
ALTER TABLE ONLY zhaiyao_private.dead_letters
    ADD CONSTRAINT dead_letters_pkey PRIMARY KEY (id);
ALTER TABLE ONLY zhaiyao_private.feeds
    ADD CONSTRAINT feeds_pkey PRIMARY KEY (url);
ALTER TABLE ONLY zhaiyao_private.hashtags
    ADD CONSTRAINT hashtags_pkey PRIMARY KEY (hashtag, timeline_at, seq);
ALTER TABLE ONLY zhaiyao_private.replays
    ADD CONSTRAINT replays_pkey PRIMARY KEY (id);
ALTER TABLE ONLY zhaiyao_private.summaries
    ADD CONSTRAINT summaries_pkey PRIMARY KEY (seq);
ALTER TABLE ONLY zhaiyao_private.summaries
    ADD CONSTRAINT summaries_source_post_id_model_version_key UNIQUE (source, post_id, model_version);
CREATE INDEX dead_letters_post ON zhaiyao_private.dead_letters USING btree (source, post_id);
CREATE INDEX hashtags_timeline ON zhaiyao_private.hashtags USING btree (timeline_at);
CREATE INDEX summaries_copies ON zhaiyao_private.summaries USING btree (fingerprint, timeline_at, seq) WHERE newest;
CREATE INDEX summaries_terms ON zhaiyao_private.summaries USING gin (terms) WHERE newest;
CREATE INDEX summaries_timeline ON zhaiyao_private.summaries USING btree (timeline_at, seq) WHERE newest;
GRANT SELECT ON TABLE public.copy_groups TO upgrade_reader;
GRANT SELECT ON TABLE public.summaries TO upgrade_reader;
GRANT SELECT ON TABLE public.copies_by_author TO upgrade_reader;
GRANT SELECT ON TABLE public.dead_letters TO upgrade_reader;
GRANT SELECT ON TABLE public.summary_versions TO upgrade_reader;
