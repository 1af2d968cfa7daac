import { expect, it } from 'vitest';
import { required } from '../../libs/bus/src/kafka/kafka.fixture.js';
import { withInventedDatabase } from './invented-database.js';
import { indexedRecipes } from './recipes.js';

const recipes = indexedRecipes();
const INDEXED_BY = {
  "A hashtag's timeline": 'hashtags',
  'Who writes about a keyword': 'keywords',
  "An author's posts": 'author',
  "A day's widest reach": 'posted_at',
  'Rising keywords': 'posted_at',
  'A replay compared': 'replay_id',
  'Incremental loads': 'seq',
};

it('finds the rows of each recipe by an index, and tells an incremental load of a deletion', () =>
  withInventedDatabase(required('TEST_DATABASE_URL'), 3000, async ({ dataSource }) => {
    expect([...recipes.keys()]).toEqual(Object.keys(INDEXED_BY));
    const summarized = ['summarized_at', "select from summaries where summarized_at > '2024-05-31 23:00+08'"];
    for (const [column, sql] of [
      ...[...recipes].map(([title, sql]) => [INDEXED_BY[title], sql]),
      summarized,
    ]) {
      // So few rows are all of one day, and cheaper to read whole.
      const [, plan] = await dataSource.driver.master.query(`set local enable_seqscan = off; explain ${sql}`);
      const text = plan.rows.map((row) => row['QUERY PLAN']).join('\n');
      expect(text).toMatch(new RegExp(`Index Cond: .*\\b${column} (=|>|@>)`));
      expect(text).not.toContain('Seq Scan');
    }

    const load = (after) =>
      dataSource.query(recipes.get('Incremental loads').replaceAll('> 0', `> ${after}`));
    const last = (await load(2500)).at(-1);
    await dataSource.query('select zhaiyao_private.delete_posts($1, $2)', [[last.source], [last.post_id]]);
    expect(await load(last.seq)).toMatchObject([{ key_hash: last.key_hash, deleted: true }]);
  }));
