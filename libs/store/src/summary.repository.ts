import { type DataSource, QueryFailedError } from 'typeorm';
import type { PostKey } from '#contracts';
import type { Post } from '#posts';
import type { PreparedPost, Summary } from '#summary';
import { searchTerms } from './search-terms.js';

export interface SummarizedPost {
  post: Post;
  prepared: Pick<PreparedPost, 'headline' | 'hashtags' | 'fingerprint'>;
  summary: Summary;
}

/** Whether Postgres refused the data itself (SQLSTATE classes 22, 23 and 54), so that trying again is useless. */
export function isDataFault(error: unknown): boolean {
  return (
    error instanceof QueryFailedError &&
    /^(22|23|54)/.test((error.driverError as { code?: string }).code ?? '')
  );
}

/** Keys as the two arrays that `unnest` takes. */
export function keyColumns(keys: PostKey[]): [sources: string[], ids: string[]] {
  return [keys.map(({ source }) => source), keys.map(({ id }) => id)];
}

function rowOf({ post, prepared, summary }: SummarizedPost): Record<string, unknown> {
  return {
    source: post.source,
    post_id: post.id,
    author: post.author,
    url: post.url,
    posted_at: post.created_at,
    text: post.text,
    headline: prepared.headline,
    hashtags: prepared.hashtags,
    fingerprint: prepared.fingerprint,
    summary: summary.summary,
    method: summary.method,
    pieces: summary.pieces,
    keywords: summary.keywords,
    score: summary.score,
    model_version: summary.modelVersion,
    selector: summary.selector,
    search: summary.search,
    terms: `{${searchTerms(`${post.text} ${summary.summary}`).join()}}`,
  };
}

export class SummaryRepository {
  constructor(private readonly dataSource: DataSource) {}

  /** Stores all or nothing, and returns how many rows were new. A post keeps its first row for a model version. */
  async store(posts: SummarizedPost[]): Promise<number> {
    const [{ added }] = await this.dataSource.query<[{ added: number }]>(
      'select zhaiyao_private.store_summaries($1) as added',
      [JSON.stringify(posts.map(rowOf))],
    );
    return added;
  }

  /** The items whose posts have no summary by this model version yet. */
  async withoutSummary<Item extends { post: PostKey }>(items: Item[], modelVersion: string): Promise<Item[]> {
    const rows = await this.dataSource.query<{ index: number }[]>(
      `select index::integer - 1 as index from unnest($1::text[], $2::text[]) with ordinality key (source, id, index)
       where (select true from zhaiyao_private.summaries
              where (source, post_id, model_version) = (key.source, key.id, $3)) is null
       order by 1`,
      [...keyColumns(items.map(({ post }) => post)), modelVersion],
    );
    return rows.map(({ index }) => items[index]);
  }
}
