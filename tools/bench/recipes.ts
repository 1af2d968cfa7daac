import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { ROOT } from '../processes.js';

/** These ask about all posts, so their time grows with the table. */
const OVER_ALL_POSTS = ['The most repeated stories', 'The tone of each hashtag', 'Where each word came from'];

/** The recipes of docs/sql.md that ask about a part of the posts, by their headings. */
export function indexedRecipes(): Map<string, string> {
  const docs = readFileSync(join(ROOT, 'docs/sql.md'), 'utf8');
  const recipes = [...docs.matchAll(/^### (.+)\n[^]*?^```sql\n([^`]+)```/gm)];
  return new Map(recipes.flatMap(([, title, sql]) => (OVER_ALL_POSTS.includes(title) ? [] : [[title, sql]])));
}
