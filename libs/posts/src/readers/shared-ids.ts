import type { Post } from '#contracts';
import { idApart } from '../history/history.js';
import { absoluteDate, areDifferentPosts, areUnlike } from '../history/likeness.js';
import { type Warning, warningOf } from '../post-error.js';
import { plainName } from '../records/named-values.js';
import { mayBeRounded } from '../records/rounded-id.js';

/** Records that share an id stand close together, so the latest are enough, and the memory is constant. */
const HELD_CHARACTERS = 4_000_000;
const CHARACTERS_A_RECORD = 200;
/** In a file of comments, these columns hold the id of what is commented on. */
const MAY_BE_PARENTS = new Set(['noteid', 'postid', '微博id', 'mid', '编号']);
const PLACEHOLDER = /^(?:0|-1?|n\/?a|#n\/a|nan|none|null|undefined|unknown|未知)$/i;

type Seen = Pick<Post, 'text' | 'author' | 'url' | 'created_at' | 'approximate_date'> & { isShared?: true };

const pageOf = (url: string): string => url.replace(/^https?:|[?#].*/gs, '');

/** Whether two records are different posts, where the server would take them for one. */
function areApart(first: Seen, post: Post, column: string): boolean {
  const isRounded = mayBeRounded(post.id);
  const isDoubtful = isRounded || PLACEHOLDER.test(post.id) || MAY_BE_PARENTS.has(plainName(column));
  const hasItsDate = absoluteDate(first) !== null && absoluteDate(first) === absoluteDate(post);
  // Two people can write the same comment, and one can change their name between crawls.
  if (first.text === post.text)
    return isDoubtful && !hasItsDate && !!first.author && !!post.author && first.author !== post.author;
  if (areDifferentPosts(first, post)) return false;
  if (first.isShared) return true;
  if (!areUnlike(first.text, post.text)) return false;
  const hasOtherPage = !!first.url && !!post.url && pageOf(first.url) !== pageOf(post.url);
  const isEdit = hasItsDate && !!first.author && first.author === post.author;
  return isRounded || ((isDoubtful || hasOtherPage) && !isEdit);
}

/**
 * Keeps apart the records of one file that share an id and have no author or date to tell them apart:
 * those with unlike texts, whose id may be a parent's, rounded or a placeholder, or whose addresses differ.
 */
export class SharedIds {
  private readonly seen = new Map<string, Seen>();
  private readonly oldestFirst = this.seen.entries();
  private characters = 0;

  /** `column` gave the id. */
  settle(post: Post, column: string): { post: Post; warning?: Warning } {
    const key = JSON.stringify([post.source, post.id]);
    const first = this.seen.get(key);
    if (!first) {
      this.remember(key, post);
      return { post };
    }
    if (areApart(first, post, column)) {
      first.isShared = true;
      const cause = `kept under a derived id, since another post of the file has the same ${column}`;
      return { post: { ...post, id: idApart(post) }, warning: warningOf(cause, post.id) };
    }
    if (areDifferentPosts(first, post) || !areUnlike(first.text, post.text)) return { post };
    const cause = `an earlier record has the same ${column} and an unlike text, which this one revises; see --id-column`;
    return { post, warning: warningOf(cause, post.id) };
  }

  private remember(key: string, { text, author, url, created_at, approximate_date }: Post): void {
    this.seen.set(key, { text, author, url, created_at, approximate_date });
    this.characters += text.length + CHARACTERS_A_RECORD;
    while (this.characters > HELD_CHARACTERS) {
      const [oldest, post] = this.oldestFirst.next().value!;
      this.seen.delete(oldest);
      this.characters -= post.text.length + CHARACTERS_A_RECORD;
    }
  }
}
