import {
  dayOf,
  decodeVector,
  type Exemplar,
  type KeyEntry,
  MOST_EXEMPLARS,
  type Placement,
  REMEMBERED_FOUNDERS,
  SPARE_EXEMPLARS,
  STORIES_PER_KEY,
  type StoryIndex,
  type Vector,
  WINDOW_DAYS,
} from '#stories';
import type { Queryable } from '../queryable.js';
import { type Amendment, factsOf, type Member, type MemberPost, termColumnsOf } from './members.js';

type Key = Pick<MemberPost['row'], 'source' | 'post_id'>;
const keyColumns = (keys: Key[]): string[][] => [
  keys.map(({ source }) => source),
  keys.map(({ post_id }) => post_id),
];

const TIME = '(extract(epoch from timeline_at) * 1000)::float8 as time';
const GIVEN = 'json_populate_recordset(null::zhaiyao_private.story_posts, $1) given';
const FACTS = [
  'timeline_at',
  'voice',
  'copy_hash',
  'kind',
  'tone',
  'reposts',
  'comments',
  'likes',
  'minor',
  'denial',
  'merit',
];
const TERMS = ['in_title', 'places', 'keys', 'vector'];

/** The stories' tables, as the monitor works on them in its transaction. Each read is a loop of index look-ups. */
export class StoredIndex implements StoryIndex<MemberPost> {
  constructor(
    private readonly transaction: Queryable,
    /** Runs while both stories are still there. */
    private readonly beforeMerge: (from: number, into: number) => Promise<void>,
  ) {}

  async lookUp(posts: MemberPost[]): Promise<KeyEntry[][]> {
    const probes = posts.flatMap(({ keys, time }, post) => {
      const day = dayOf(time);
      const months = new Set([(day - WINDOW_DAYS) >> 5, (day + WINDOW_DAYS) >> 5]);
      return [...months].flatMap((month) => keys.map((key) => ({ month, key, day, post })));
    });
    const [{ found }] = await this.transaction.query<[{ found: number[][] | null }]>(
      `select to_json(array_agg(array[probe.index::integer - 1, entry.day, entry.story_id])) as found
       from unnest($1::integer[], $2::integer[], $3::integer[]) with ordinality probe (month, key, day, index), lateral (
         select day, story_id from zhaiyao_private.story_keys
         where month = probe.month and key = probe.key and day between probe.day - ${WINDOW_DAYS} and probe.day + ${WINDOW_DAYS}
         order by day desc, story_id desc limit ${STORIES_PER_KEY}) entry`,
      (['month', 'key', 'day'] as const).map((name) => `{${probes.map((probe) => probe[name]).join()}}`),
    );
    const entries = posts.map((): KeyEntry[] => []);
    for (const [index, day, story] of found ?? [])
      entries[probes[index].post].push([probes[index].key, day, story]);
    return entries;
  }

  async exemplarsOf(stories: number[]): Promise<Map<number, Exemplar[]>> {
    const exemplars = new Map<number, Exemplar[]>();
    if (stories.length === 0) return exemplars;
    const rows = await this.transaction.query<
      (Omit<Exemplar, 'vector'> & { story: number; vector: Buffer })[]
    >(
      `select story, id::float8, ${TIME}, voice::float8, denial, merit::float8, in_title as "inTitle", to_json(places) as places, vector
       from unnest($1::integer[]) story, lateral (
         select * from zhaiyao_private.story_posts where story_id = story and exemplar
         order by denial desc, id limit ${MOST_EXEMPLARS + SPARE_EXEMPLARS}) exemplar`,
      [stories],
    );
    for (const { story, vector, ...traits } of rows) {
      if (!exemplars.has(story)) exemplars.set(story, []);
      exemplars.get(story)!.push({ ...traits, vector: decodeVector(vector) });
    }
    return exemplars;
  }

  /** Oldest first. */
  async latestFounders(): Promise<Vector[]> {
    const rows = await this.transaction.query<{ vector: Buffer }[]>(
      `select vector from zhaiyao_private.story_posts where founder order by id desc limit ${REMEMBERED_FOUNDERS}`,
    );
    return rows.reverse().map(({ vector }) => decodeVector(vector));
  }

  async lastStory(): Promise<number> {
    const [{ value }] = await this.transaction.query<[{ value: number }]>(
      `select value::integer from zhaiyao_private.counters where name = 'last_story'`,
    );
    return value;
  }

  async save(placements: Placement<MemberPost>[]): Promise<void> {
    const rows = placements.map(({ post, vector, story, founder, exemplar }) => ({
      ...factsOf(post.row, post),
      ...termColumnsOf(post, vector),
      id: post.id,
      story_id: story,
      founder,
      exemplar,
    }));
    await this.transaction.query(
      `with counted as (update zhaiyao_private.counters set value = $2 where name = 'last_story' and value < $2)
       insert into zhaiyao_private.story_posts select * from ${GIVEN}`,
      [JSON.stringify(rows), Math.max(...placements.map(({ story }) => story))],
    );
  }

  async setTitles(titles: [story: number, exemplar: number][]): Promise<void> {
    if (titles.length === 0) return;
    await this.transaction.query(
      `update zhaiyao_private.stories set best = ($2::bigint[])[array_position($1, story_id)]
       where story_id = any ($1::integer[])`,
      [titles.map(([story]) => story), titles.map(([, exemplar]) => exemplar)],
    );
  }

  async merge(from: number, into: number): Promise<void> {
    await this.beforeMerge(from, into);
    await this.transaction.query(
      `with earlier as (update zhaiyao_private.story_merges set into_id = $2 where into_id = $1)
       insert into zhaiyao_private.story_merges values ($1, $2)`,
      [from, into],
    );
    await this.transaction.query('update zhaiyao_private.story_posts set story_id = $2 where story_id = $1', [
      from,
      into,
    ]);
  }

  /** One for each key, in order. Each of these posts must be in a story. */
  async members(keys: Key[]): Promise<Member[]> {
    if (keys.length === 0) return [];
    const rows = await this.transaction.query<(Omit<Member, 'vector'> & { vector: Buffer })[]>(
      `select story_id as story, ${TIME}, copy_hash as "copyHash", denial, vector
       from unnest($1::text[], $2::text[]) with ordinality key (source, id, index), lateral (
         select * from zhaiyao_private.story_posts where (source, post_id) = (key.source, key.id) offset 0) member
       order by index`,
      keyColumns(keys),
    );
    return rows.map((row) => ({ ...row, vector: decodeVector(row.vector) }));
  }

  /** Changes posts that stay in their stories. */
  async amend(amendments: Amendment[]): Promise<void> {
    if (amendments.length === 0) return;
    const rows = amendments.map(({ row, traits, revised }) => ({
      ...factsOf(row, traits),
      ...(revised && termColumnsOf(revised.post, revised.vector)),
    }));
    await this.transaction.query(
      `update zhaiyao_private.story_posts member
       set ${FACTS.map((name) => `${name} = given.${name}`).join()},
         ${TERMS.map((name) => `${name} = coalesce(given.${name}, member.${name})`).join()},
         exemplar = member.exemplar or member.denial <> given.denial
       from ${GIVEN} where (member.source, member.post_id) = (given.source, given.post_id)`,
      [JSON.stringify(rows)],
    );
  }

  async remove(keys: Key[]): Promise<void> {
    if (keys.length === 0) return;
    await this.transaction.query(
      'delete from zhaiyao_private.story_posts where (source, post_id) in (select * from unnest($1::text[], $2::text[]))',
      keyColumns(keys),
    );
  }
}
