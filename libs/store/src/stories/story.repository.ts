import type { DataSource } from 'typeorm';
import type { RankedStory, Story, StoryDetail, StoryPage, StoryPost } from '#contracts';
import { type Telling, timelineOf } from '#stories';
import { cancellable, type Read } from '../cancellable.js';
import type { Queryable } from '../queryable.js';
import { all, inRange, opaque, rowTests } from '../search/conditions.js';
import { type CountedPosts, countedPosts, MOST_COUNTED_POSTS } from '../search/counted-posts.js';
import { type Filter, isEmpty } from '../search/filter.js';
import { Parameters } from '../search/parameters.js';
import { BUCKET_SECONDS, MOST_BUCKETS } from '../search/trends.js';
import { presentStory } from './present-story.js';
import { ranking, rankingOfAll } from './ranking.js';
import { iso } from '../iso-time.js';

/** A timeline is chosen from this many distinct texts. */
const MOST_TELLINGS = 300;
/** A brief's links are chosen from this many posts. */
const MOST_LINKED = 500;

export interface StorySearch extends Filter {
  limit: number;
  offset?: number;
  min_posts?: number;
}

const postColumns = (title: string): string =>
  `s.source, s.post_id, s.author, s.url, ${iso('s.posted_at')} as posted_at, ${title} as title, s.summary`;
const POST = postColumns('coalesce(s.title, s.summary)');
const SUMMARY_OF_MEMBER = `lateral (select * from zhaiyao_private.summaries
  where (source, post_id) = (member.source, member.post_id) and newest offset 0) s`;

const BY_IDS = `
select story_id, title, posts, authors, ${iso('first_at')} as first_posted_at, ${iso('last_at')} as last_posted_at,
  reposts, comments, likes, kind, tone, denied,
  json_build_object('positive', positive, 'neutral', neutral, 'negative', negative) as tones,
  (select to_json(post) from (select ${postColumns('s.title')}) post) as best_post
from unnest($1::integer[]) with ordinality wanted (id, index),
  lateral (select * from zhaiyao_private.titled_stories where story_id = wanted.id offset 0) s
order by index`;

// The first, the last, the denials and the most copied, and of the rest a sample by hash.
const TELLINGS = `
with texts as materialized (
  select distinct on (copy_hash) source, post_id, id, timeline_at, copy_hash, denial, exemplar, minor,
    count(*) over (partition by copy_hash)::integer as copies
  from zhaiyao_private.story_posts where story_id = $1 order by copy_hash, timeline_at, id)
select ${POST}, s.text, ${iso('member.timeline_at')} as time, denial, minor, copies
from (select * from texts
      order by (id in ((select id from texts order by timeline_at, id limit 1), (select id from texts order by timeline_at desc limit 1))) desc,
        (denial and exemplar) desc, copies desc, copy_hash
      limit ${MOST_TELLINGS}) member, ${SUMMARY_OF_MEMBER}
order by member.timeline_at, id`;

const CURVE = `
select ${iso('start')} as start, count(*)::integer as posts,
  (sum(count(*) filter (where nth = 1)) over (order by start))::integer as authors
from (select date_bin(make_interval(secs => $2), timeline_at, '2001-01-01 00:00+08') as start,
        row_number() over (partition by voice order by timeline_at) as nth
      from zhaiyao_private.story_posts where story_id = $1) member
group by member.start order by member.start`;

export class StoryRepository {
  constructor(private readonly dataSource: DataSource) {}

  /** The stories of the newest matching posts, highest score first. */
  async ranked(search: StorySearch, signal?: AbortSignal): Promise<StoryPage> {
    const read = cancellable(this.dataSource, signal);
    const parameters = new Parameters();
    const { limit, offset, min_posts: least = 1, ...filter } = search;
    const matching =
      least === 1 && isEmpty(filter) ? undefined : await this.matching(filter, parameters, read);
    const sql = matching
      ? ranking(matching.sql, search, parameters)
      : rankingOfAll({ limit, offset }, parameters);
    type Rank = Pick<RankedStory, 'story_id' | 'matched' | 'score'>;
    const [{ ranks, total, posts }] = await read<[{ ranks: Rank[]; total: number; posts: number }]>(
      sql,
      parameters.values,
    );
    const rankOf = new Map(ranks.map((rank) => [rank.story_id, rank]));
    const stories = await this.byIds([...rankOf.keys()], { query: read });
    const items = stories.map((story) => ({ ...story, ...rankOf.get(story.story_id)! }));
    return { items, total, truncated: Boolean(matching?.truncated) || posts === MOST_COUNTED_POSTS };
  }

  /** In the order asked, without those that are gone. */
  byIds(ids: number[], database: Queryable = this.dataSource): Promise<Story[]> {
    return database.query(BY_IDS, [ids]);
  }

  /** A story that has become part of another gives that one. */
  async detail(id: number, signal?: AbortSignal): Promise<StoryDetail | undefined> {
    const read = cancellable(this.dataSource, signal);
    const [{ present }] = await read<[{ present: number }]>(
      `select ${presentStory('$1::integer')} as present`,
      [id],
    );
    const [story] = await this.byIds([present], { query: read });
    if (!story) return undefined;

    const tellings = await read<(StoryPost & Telling)[]>(TELLINGS, [present]);
    const timeline = timelineOf(tellings).map(({ post, event, repeats }) => {
      const { source, post_id, author, url, posted_at, title, summary, time } = post;
      return { source, post_id, author, url, posted_at, title, summary, time, event, repeats };
    });
    const seconds = (Date.parse(story.last_posted_at) - Date.parse(story.first_posted_at)) / 1000;
    const bucket = BUCKET_SECONDS.find((size) => size * MOST_BUCKETS >= seconds) ?? BUCKET_SECONDS.at(-1)!;
    return { ...story, timeline, bucket_seconds: bucket, curve: await read(CURVE, [present, bucket]) };
  }

  /** A story's matching posts, one for each author, best first. */
  postsOf(id: number, filter: Filter, limit: number): Promise<StoryPost[]> {
    const parameters = new Parameters();
    const story = parameters.add(id, 'integer');
    const tests = [...inRange(filter, 'member', parameters), ...opaque(rowTests(filter, 's', parameters))];
    const order = 'is_best desc, denial desc, merit desc, id';
    return this.dataSource.query(
      `select source, post_id, author, url, posted_at, title, summary from (
         select distinct on (voice) * from (
           select ${POST}, voice, denial, merit, id,
             id = (select best from zhaiyao_private.stories where story_id = ${story}) as is_best
           from zhaiyao_private.story_posts member, ${SUMMARY_OF_MEMBER}
           where member.story_id = ${story} and ${all(tests)} order by member.timeline_at limit ${MOST_LINKED}) matching
         order by voice, ${order}) of_authors
       order by ${order} limit ${parameters.add(limit, 'integer')}`,
      parameters.values,
    );
  }

  /** A query for the rows of story_posts that match. */
  private async matching(search: Filter, parameters: Parameters, read: Read): Promise<CountedPosts> {
    const columns = 'member.story_id, member.voice, member.timeline_at, member.minor';
    const { q, query, hashtag, fingerprint, story_id } = search;
    if (!(q ?? query ?? hashtag ?? fingerprint ?? story_id)) {
      const tests = [
        ...inRange(search, 'member', parameters),
        ...opaque(rowTests(search, 'member', parameters)),
      ];
      const sql = `select ${columns} from zhaiyao_private.story_posts member where ${all(tests)}
        order by timeline_at desc limit ${MOST_COUNTED_POSTS}`;
      return { sql, truncated: false };
    }
    const found = await countedPosts('s.source, s.post_id', search, parameters, read);
    const sql = `select ${columns} from (${found.sql}) found, lateral (select * from zhaiyao_private.story_posts
      where (source, post_id) = (found.source, found.post_id) offset 0) member`;
    return { ...found, sql };
  }
}
