import type { MigrationInterface, QueryRunner } from 'typeorm';
import { SUMMARY_COLUMNS } from './005-views.js';
import { TRIGGER } from './009-trigger.js';
import { createView, LOCK_SUMMARY_VIEWS } from './views.js';

// A story's row holds no words. Its title and centroid are read from its posts, so a deleted post leaves no trace.
const TABLES = `
insert into zhaiyao_private.counters (name) values ('last_story'), ('stories');

create table zhaiyao_private.story_posts (
  source text collate "C",
  post_id text collate "C",
  id bigint not null,               -- the seq that its row had when it joined
  story_id integer not null,
  timeline_at timestamptz(3) not null,
  voice bigint not null,            -- a hash of its author or, without one, of its fingerprint
  copy_hash integer not null,       -- of its fingerprint
  kind text,
  tone text,
  reposts bigint,
  comments bigint,
  likes bigint,
  minor boolean not null,           -- an advert, chatter, or not Chinese
  denial boolean not null,
  founder boolean not null,         -- it counts in the document frequencies
  exemplar boolean not null,        -- it counts in its story's centroid
  merit real not null,
  in_title integer not null,
  places integer[] not null,
  keys integer[] not null,
  vector bytea not null,
  primary key (source, post_id),
  foreign key (source, post_id) references zhaiyao_private.accepted_posts on update cascade on delete cascade
) with (toast_tuple_target = 8160);
create index story_posts_story on zhaiyao_private.story_posts (story_id, timeline_at);
create index story_posts_timeline on zhaiyao_private.story_posts (timeline_at);
create index story_posts_exemplars on zhaiyao_private.story_posts (story_id, id) where exemplar;
create index story_posts_founders on zhaiyao_private.story_posts (id) where founder;

-- The trigger on story_posts keeps the next three tables.
create table zhaiyao_private.stories (
  story_id integer primary key,
  best bigint not null,  -- the id of the exemplar that gives the title
  first_at timestamptz(3) not null,
  last_at timestamptz(3) not null,
  reposts float8 not null, comments float8 not null, likes float8 not null,  -- a sum of bigints can overflow
  posts integer not null, authors integer not null, denials integer not null,
  telling integer not null,  -- authors with a post that is not minor
  news integer not null, opinion integer not null, advert integer not null, chatter integer not null,
  positive integer not null, neutral integer not null, negative integer not null
);
create index stories_score on zhaiyao_private.stories
  ((telling * sqrt(telling::float8 / greatest(authors, 1)) + ln(1 + posts) / 3), last_at, story_id);

create table zhaiyao_private.story_authors (
  story_id integer,
  posts integer not null,
  voice bigint,
  telling integer not null,  -- its posts that are not minor
  primary key (story_id, voice)
);

create table zhaiyao_private.story_keys (
  month integer,  -- day >> 5. It comes first, so that a post touches no page of the index that holds older history
  key integer,
  day integer,
  story_id integer,
  primary key (month, key, day, story_id)
);

-- So that a link to a story still holds when it has become part of another.
create table zhaiyao_private.story_merges (
  story_id integer primary key,
  into_id integer not null references zhaiyao_private.stories on delete cascade
);
create index story_merges_into on zhaiyao_private.story_merges (into_id);
`;

/** Of a few counts, the name of the highest. The first wins a tie. */
function commonest(...names: string[]): string {
  const cases = names.map((name) => `when ${name} then '${name}'`);
  return `case greatest(${names.join()}) when 0 then null ${cases.join(' ')} end`;
}

// A left join on the whole key costs nothing in a query that does not ask for story_id.
const SUMMARY_VIEWS = Object.entries({ summaries: 'where newest', summary_versions: '' }).map(
  ([view, condition]) => `
    create or replace view public.${view} as
      select ${SUMMARY_COLUMNS}, story_id from zhaiyao_private.summaries s
        left join (select source, post_id, story_id from zhaiyao_private.story_posts) member using (source, post_id)
      ${condition};
    comment on column public.${view}.story_id is 'The story of the post; null until the monitor has seen it.';`,
);

const TITLED_STORIES = `
create view zhaiyao_private.titled_stories as
  select story.*, first_at as first_posted_at, last_at as last_posted_at, denials > 0 as denied, best_post.*,
    ${commonest('news', 'opinion', 'advert', 'chatter')} as kind, ${commonest('neutral', 'negative', 'positive')} as tone
  from zhaiyao_private.stories story left join lateral (
    select source, post_id, author, url, posted_at, summary,
      coalesce(nullif(coalesce(title, summary), ''), left(text, 60)) as title
    from zhaiyao_private.story_posts member join zhaiyao_private.summaries using (source, post_id)
    where (member.story_id, member.id) = (story.story_id, story.best) and exemplar and newest limit 1) best_post on true;
`;

const STORIES = createView(
  'stories',
  'One row for each group of posts that tell of one event.',
  {
    story_id: 'Join summaries on it for the posts. When two stories are found to be one, one number goes.',
    title: 'The title of its best post; that of a denial, once it has one.',
    posts: 'How many posts it has.',
    authors: 'Distinct authors. Posts that name none count once for each distinct text.',
    first_posted_at: 'The time of its earliest post. An undated post counts from when it was stored.',
    last_posted_at: 'The time of its latest post.',
    reposts: 'The sum over its posts.',
    comments: 'The sum over its posts.',
    likes: 'The sum over its posts.',
    kind: 'The kind of most of its posts.',
    tone: 'The tone of most of its posts.',
    denied: 'Whether one of its posts denies a claim.',
    source: 'With post_id, the key of the post that gives the title.',
    post_id: 'The id of that post.',
  },
  'table zhaiyao_private.titled_stories',
);

/** Adds stories. The monitor then groups the rows that are already there. */
export class Stories implements MigrationInterface {
  readonly name = 'Stories0000000000009';

  async up(runner: QueryRunner): Promise<void> {
    await runner.query(
      [LOCK_SUMMARY_VIEWS, TABLES, TRIGGER, ...SUMMARY_VIEWS, TITLED_STORIES, STORIES].join('\n'),
    );
  }

  down(): Promise<void> {
    return Promise.reject(new Error('a view cannot lose columns and keep its grants: restore a backup'));
  }
}
