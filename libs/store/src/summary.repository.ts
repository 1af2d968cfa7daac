import type { DataSource } from 'typeorm';
import type { PostKey, ReplayTag } from '#contracts';
import type { Post } from '#posts';
import type { PreparedPost, Summary } from '#summarize';
import { searchTerms } from './search-terms.js';

export interface SummarizedPost {
  post: Post;
  prepared: Pick<PreparedPost, 'headline' | 'hashtags' | 'fingerprint'>;
  summary: Summary;
  replay?: ReplayTag;
}

/** A replayed post that has its row by this model already. */
export interface KnownSummary {
  post: Post;
  modelVersion: string;
  replay: ReplayTag;
}

/** Keys as the two arrays that `unnest` takes. */
export function keyColumns(keys: PostKey[]): [sources: string[], ids: string[]] {
  return [keys.map(({ source }) => source), keys.map(({ id }) => id)];
}

function rowOf(item: SummarizedPost | KnownSummary): Record<string, unknown> {
  const { post, replay } = item;
  const row = {
    source: post.source,
    post_id: post.id,
    text: post.text,
    replay_id: replay?.id,
    newest: !replay?.trial,
  };
  if (!('summary' in item)) return { ...row, model_version: item.modelVersion };
  const { prepared, summary } = item;
  return {
    ...row,
    author: post.author,
    url: post.url,
    posted_at: post.created_at,
    reposts: post.reposts,
    comments: post.comments,
    likes: post.likes,
    extra: post.extra,
    headline: prepared.headline,
    brought_headline: post.headline,
    hashtags: prepared.hashtags,
    fingerprint: prepared.fingerprint,
    summary: summary.summary,
    title: summary.title,
    kind: summary.kind,
    tone: summary.tone,
    cut: summary.cut,
    method: summary.method,
    pieces: summary.pieces,
    keywords: summary.keywords,
    score: summary.score,
    model_version: summary.modelVersion,
    selector: summary.selector,
    search: summary.search,
    terms: `{${searchTerms(`${post.text} ${summary.summary} ${summary.title}`).join()}}`,
  };
}

export class SummaryRepository {
  constructor(private readonly dataSource: DataSource) {}

  /** Returns how many rows were new. A text keeps its first row for a model version, so a failed call can be repeated. */
  async store(posts: (SummarizedPost | KnownSummary)[]): Promise<number> {
    const rows = posts.map(rowOf);
    const first = posts.some(({ replay }) => !replay)
      ? await this.call<number[]>('store_first_rows', rows)
      : [];
    const others = rows.filter((_, index) => !first.includes(index + 1));
    return first.length + (others.length > 0 ? await this.call<number>('store_summaries', others) : 0);
  }

  /** For each post, whether its text has a summary by that model version. */
  async areStored(posts: Post[], versions: string[]): Promise<boolean[]> {
    const [{ stored }] = await this.dataSource.query<[{ stored: boolean[] }]>(
      `select array(
         select coalesce((select text = key.text from zhaiyao_private.summaries
                          where (source, post_id, model_version) = (key.source, key.id, key.version)), false)
         from unnest($1::text[], $2::text[], $3::text[], $4::text[]) with ordinality key (source, id, text, version, index)
         order by index) as stored`,
      [...keyColumns(posts), posts.map(({ text }) => text), versions],
    );
    return stored;
  }

  private async call<Result>(name: string, rows: object[]): Promise<Result> {
    const sql = `select zhaiyao_private.${name}($1) as result`;
    return (await this.dataSource.query<[{ result: Result }]>(sql, [JSON.stringify(rows)]))[0].result;
  }
}
