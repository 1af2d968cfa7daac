import type { DataSource } from 'typeorm';
import { keyOf, type PostKey } from '#contracts';
import {
  applySending,
  areUnlike,
  beginHistory,
  type Change,
  changeBy,
  idApart,
  isAnotherPost,
  type KnownText,
  type Post,
  type PostHistory,
  type Sending,
} from '#posts';
import { keyColumns } from './summary.repository.js';
import { iso } from './iso-time.js';

const BATCH_POSTS = 1000;
/** For more posts, a read is a small part of the work. */
const MOST_PRESUMED_NEW = 16;

/** What became of a sending. */
export interface Admission {
  /** Under another id, if its own is another post's. */
  post: Post;
  change: Change | 'deleted';
  /** Whether the sending changed anything at all. Of a sending that was applied before, false. */
  isNews: boolean;
  /** A revision that shares little with the text before it. */
  isUnlike: boolean;
  /** Whether its text is the post's present one, or an earlier one that lacks a summary. */
  wantsSummary: boolean;
  /** The model versions that have summarized this text. */
  summarizedBy: string[];
}

/** A key as the database has it. */
interface Entry extends PostKey {
  /** Null for a key that has not been accepted. */
  version: number | null;
  history: PostHistory | null;
  isDeleted: boolean;
  summarized: { text: string; by: string | null }[];
  isChanged?: boolean;
}

const unknownEntry = ({ source, id }: PostKey): Entry => ({
  source,
  id,
  version: null,
  history: null,
  isDeleted: false,
  summarized: [],
});

const millis = (time: string): string => `extract(epoch from ${time}) * 1000`;

// A post with no history of its own is what its summary says. OFFSET 0 keeps the join a loop of look-ups.
const READ = `
select key.source, key.id, post.version,
  coalesce((select not lifted from zhaiyao_private.deletions
            where key_hash = zhaiyao_private.key_hash(key.source, key.id)), false) as "isDeleted",
  post.history, coalesce(post.summarized, '[]') as summarized
from unnest($1::text[], $2::text[]) key (source, id) left join lateral (
  select version,
    coalesce(
      jsonb_set(history, '{present,text}', to_jsonb(known.text)),
      (select jsonb_build_object('createdAt', 0, 'settledAt', 0,
         'present', jsonb_build_object('text', s.text, 'firstAt', ${millis('known.accepted_at')}),
         'facts', jsonb_build_object('author', author, 'url', url,
           'created_at', ${iso('posted_at')}))
       from zhaiyao_private.summaries s where (s.source, s.post_id) = (key.source, key.id) and newest)
    ) || jsonb_build_object('earlier', array(
      select coalesce(marks, jsonb_build_object('firstAt', 0)) || jsonb_build_object('text', r.text)
      from zhaiyao_private.revisions r where (r.source, r.post_id) = (key.source, key.id) order by r.accepted_at)) as history,
    to_jsonb(array(
      select jsonb_build_object('text', s.text, 'by', model_version)
      from zhaiyao_private.summaries s where (s.source, s.post_id) = (key.source, key.id)
      union all
      select jsonb_build_object('text', r.text, 'by', null)
      from zhaiyao_private.revisions r where (r.source, r.post_id) = (key.source, key.id) and summary is not null)) as summarized
  from zhaiyao_private.accepted_posts known where (source, post_id) = (key.source, key.id) offset 0
) post on true`;

/** The same for equal values, whatever the order of their keys, which jsonb does not keep. */
const canonical = (history: PostHistory | null): string =>
  JSON.stringify(history, (_, value: unknown) =>
    value && typeof value === 'object' && !Array.isArray(value)
      ? Object.fromEntries(Object.entries(value).sort(([one], [other]) => (one < other ? -1 : 1)))
      : value,
  );

function admit(entry: Entry, sending: Sending): Admission {
  const { post } = sending;
  const nothing = { post, isNews: false, isUnlike: false, wantsSummary: false, summarizedBy: [] };
  if (entry.isDeleted) return { ...nothing, change: 'deleted' };
  const before = entry.history && { text: entry.history.present.text, all: canonical(entry.history) };
  if (entry.history) applySending(entry.history, sending);
  const history = (entry.history ??= beginHistory(sending));
  const isNews = !before || before.all !== canonical(history);
  entry.isChanged ||= isNews;
  const change = changeBy(history, sending);
  const rows = entry.summarized.filter(({ text }) => text === post.text);
  const hasText = ({ text }: KnownText): boolean => text === post.text;
  return {
    post,
    change,
    isNews,
    isUnlike: change === 'revised' && before !== null && areUnlike(before.text, post.text),
    wantsSummary: hasText(history.present) || (rows.length === 0 && history.earlier.some(hasText)),
    summarizedBy: rows.flatMap(({ by }) => by ?? []),
  };
}

/** Keeps the history of each key: its texts, and what is known beside them. */
export class HistoryRepository {
  constructor(private readonly dataSource: DataSource) {}

  /** Applies the sendings in order. Applying one a second time changes nothing, and gives the same `change`. */
  async admit(sendings: Sending[]): Promise<Admission[]> {
    const admissions: Admission[] = [];
    for (let start = 0; start < sendings.length;) {
      const entries = new Map<string, Entry>();
      const batch = await this.apply(sendings.slice(start, start + BATCH_POSTS), entries);
      // Otherwise another process was first with some of these keys, and the batch is applied to what it left.
      if (!(await this.save([...entries.values()].filter(({ isChanged }) => isChanged)))) continue;
      admissions.push(...batch);
      start += BATCH_POSTS;
    }
    return admissions;
  }

  /** As `admit`, for sendings that nobody has admitted. A few are saved unread, which fails only if a key is known. */
  async admitArrivals(sendings: Sending[]): Promise<Admission[]> {
    const keys = new Set(sendings.map(({ post }) => keyOf(post)));
    if (keys.size < sendings.length || keys.size > MOST_PRESUMED_NEW) return this.admit(sendings);
    const entries = sendings.map(({ post }) => unknownEntry(post));
    const admissions = sendings.map((sending, index) => admit(entries[index], sending));
    return (await this.save(entries)) ? admissions : this.admit(sendings);
  }

  /** What `admit` would give. Nothing is stored. */
  async preview(sendings: Sending[]): Promise<Admission[]> {
    const entries = new Map<string, Entry>();
    const batches: Admission[][] = [];
    for (let start = 0; start < sendings.length; start += BATCH_POSTS)
      batches.push(await this.apply(sendings.slice(start, start + BATCH_POSTS), entries));
    return batches.flat();
  }

  private async apply(sendings: Sending[], entries: Map<string, Entry>): Promise<Admission[]> {
    const posts = sendings.map(({ post }) => post);
    const entryOf = (key: PostKey): Entry => entries.get(keyOf(key))!;
    await this.read(posts, entries);
    const apart = new Map<Post, Post>();
    const seen = new Set<Entry>();
    for (const post of posts) {
      const entry = entryOf(post);
      if (entry.isDeleted || seen.has(entry) || (entry.history && isAnotherPost(entry.history, post)))
        apart.set(post, { ...post, id: idApart(post) });
      seen.add(entry);
    }
    await this.read([...apart.values()], entries);

    return sendings.map(({ post, acceptedAt }) => {
      const { history, isDeleted } = entryOf(post);
      const renamed = apart.get(post);
      // A post that was once kept apart outlives the one whose id it shared.
      const isApart =
        renamed && (isDeleted ? entryOf(renamed).history : history && isAnotherPost(history, post));
      const kept = isApart ? renamed : post;
      return admit(entryOf(kept), { post: kept, acceptedAt });
    });
  }

  private async read(keys: PostKey[], entries: Map<string, Entry>): Promise<void> {
    const unread = keys.filter((key) => !entries.has(keyOf(key)));
    if (unread.length === 0) return;
    for (const entry of await this.dataSource.query<Entry[]>(READ, keyColumns(unread)))
      entries.set(keyOf(entry), entry);
  }

  private async save(entries: Entry[]): Promise<boolean> {
    if (entries.length === 0) return true;
    const rows = entries.map(({ source, id, version, history }) => {
      const { earlier, present, ...rest } = history!;
      const { text, ...marks } = present;
      return { source, post_id: id, version, text, history: { ...rest, present: marks }, earlier };
    });
    const [{ saved }] = await this.dataSource.query<[{ saved: boolean }]>(
      'select zhaiyao_private.save_histories($1, $2) as saved',
      [JSON.stringify(rows), entries.some(({ version }) => version !== null)],
    );
    return saved;
  }
}
