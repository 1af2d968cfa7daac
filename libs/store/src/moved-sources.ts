import type { DataSource } from 'typeorm';
import type { PostKey } from '#contracts';
import { hexHash } from './feed-names.js';

/** A message of the first release may still name a feed's posts by the source that they have left. */
export class MovedSources {
  private sources = new Map<string, string>();

  constructor(private readonly dataSource: DataSource) {}

  async onModuleInit(): Promise<void> {
    const rows = await this.dataSource.query<{ first_hash: string; source: string }[]>(
      'select first_hash, source from zhaiyao_private.moved_sources',
    );
    this.sources = new Map(rows.map((row) => [row.first_hash, row.source]));
  }

  apply<Key extends PostKey>(post: Key): Key {
    // An address always has a path.
    const source = post.source.includes('/') && this.sources.get(hexHash(post.source));
    return source ? { ...post, source } : post;
  }
}
