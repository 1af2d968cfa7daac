import type { DataSource } from 'typeorm';
import type { PostKey } from '#contracts';
import type { Post } from '#posts';
import type { PreparedPost, Summary } from '#summarize';
import { searchTerms } from './search-terms.js';

export interface SummarizedPost {
  post: Post;
  prepared: Pick<PreparedPost, 'headline' | 'hashtags' | 'fingerprint'>;
  summary: Summary;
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

  /** Stores all or nothing, and returns how many rows were new. A post keeps its first row for a model version. */
  async store(posts: SummarizedPost[]): Promise<number> {
    const [{ added }] = await this.dataSource.query<[{ added: number }]>(
      'select zhaiyao_private.store_summaries($1) as added',
      [JSON.stringify(posts.map(rowOf))],
    );
    return added;
  }

  /** The items whose posts have no summary by their model version yet. */
  async withoutSummary<Item extends { post: PostKey }>(
    items: Item[],
    versionOf: (item: Item) => string,
  ): Promise<Item[]> {
    const [{ stored }] = await this.dataSource.query<[{ stored: (true | null)[] }]>(
      `select array(
         select (select true from zhaiyao_private.summaries
                 where (source, post_id, model_version) = (key.source, key.id, key.version))
         from unnest($1::text[], $2::text[], $3::text[]) with ordinality key (source, id, version, index)
         order by index) as stored`,
      [...keyColumns(items.map(({ post }) => post)), items.map(versionOf)],
    );
    return items.filter((_, index) => !stored[index]);
  }
}
