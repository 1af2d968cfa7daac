// Some feeds give many items one guid or link. So the poller remembers recent items, by hashes alone, and
// tells an edit of one from a new item that has its id.
import { idApart, type Post } from '#posts';
import { hexHash, type KnownItem } from '#store';

/** Of those that have left the document. */
const MOST_PAST_ITEMS = 1000;

export interface Item {
  post: Post;
  title?: string;
}

type Mark = 'link' | 'text' | 'author' | 'date' | 'title';

/** From the surest likeness down. Some feeds change an item's date, or its link's parameters, at each poll. */
const SAME_TEXT: Mark[][] = [
  ['text', 'author', 'link', 'date'],
  ['text', 'author', 'link'],
  ['text', 'author', 'date'],
];
/** What an edit keeps. It counts only if no other item of that id has it too. */
const EDITED: Mark[][] = [
  ['author', 'link', 'date'],
  ['author', 'link', 'date', 'title'],
];

const hashOf = (text?: string | null): string => (text ? hexHash(text).slice(0, 12) : '');
const joined = (item: KnownItem, marks: Mark[]): string => marks.map((mark) => item[mark]).join();

export function marksOf({ post, title }: Item): KnownItem {
  return {
    key: hexHash(`${post.source}\n${post.id}`).slice(0, 16),
    link: hashOf(post.url),
    text: hashOf(post.text),
    author: hashOf(post.author),
    date: hashOf(post.approximate_date ? null : post.created_at),
    title: hashOf(title),
  };
}

function groupBy<Value>(values: Value[], keyOf: (value: Value) => string): Map<string, Value[]> {
  const groups = new Map<string, Value[]>();
  for (const value of values) {
    const key = keyOf(value);
    if (!groups.has(key)) groups.set(key, []);
    groups.get(key)!.push(value);
  }
  return groups;
}

/** For the only item of an id: another text is an edit, unless the rest shows it to be another post. */
function isSamePost(item: KnownItem, known: KnownItem): boolean {
  const differs = (mark: Mark): boolean => !!item[mark] && !!known[mark] && item[mark] !== known[mark];
  if (!differs('text')) return true;
  if (differs('author') || differs('date')) return false;
  return !!(item.date && known.date) || !(differs('link') && differs('title'));
}

/** Pairs the items of one id with what is known of that id. */
function match(items: KnownItem[], known: KnownItem[]): Map<KnownItem, KnownItem> {
  if (items.length === 1 && known.length === 1)
    return new Map(isSamePost(items[0], known[0]) ? [[items[0], known[0]]] : []);
  const pairs = new Map<KnownItem, KnownItem>();
  const free = new Set(known);
  for (const marks of [...SAME_TEXT, ...EDITED]) {
    const isEdit = EDITED.includes(marks);
    const candidates = groupBy(isEdit ? known : [...free], (item) => joined(item, marks));
    for (const [key, alike] of groupBy(items, (item) => joined(item, marks))) {
      const earlier = candidates.get(key) ?? [];
      if (isEdit && (alike.length > 1 || earlier.length > 1)) continue;
      for (const [index, item] of alike.filter((item) => !pairs.has(item)).entries())
        if (free.delete(earlier[index])) pairs.set(item, earlier[index]);
    }
  }
  return pairs;
}

export interface Identified {
  /** One for each item, in order, under its lasting id. */
  posts: Post[];
  /** To be given back with the next document. */
  known: KnownItem[];
}

/** An item keeps the feed's id, unless that is shared. Then its id comes from its content when it was first seen. */
export function identify(items: Item[], known: KnownItem[]): Identified {
  const contentOf = (item: KnownItem): string => item.key + joined(item, ['text', 'author', 'link']);
  const marks = items.map(marksOf);
  const posts = new Map(marks.map((item, index) => [item, items[index].post]));
  const repeats = groupBy(marks, contentOf);
  const present = [...repeats.values()].map(([first]) => first);
  const knownByKey = groupBy(known, ({ key }) => key);
  const past = new Set(known);
  const taken = new Set(known.map(({ id }) => id));

  for (const [key, sharers] of groupBy(present, ({ key }) => key)) {
    const earlier = knownByKey.get(key) ?? [];
    const pairs = match(sharers, earlier);
    for (const item of sharers) {
      const pair = pairs.get(item);
      if (pair) {
        past.delete(pair);
        item.id = pair.id;
      } else if (sharers.length + earlier.length > 1) {
        // As for any other sender, so that a replay of older messages finds the same post. It leaves out the link.
        const id = idApart(posts.get(item)!);
        item.id = taken.has(id) ? hexHash(id + item.link).slice(0, id.length) : id;
        taken.add(item.id);
      }
    }
  }
  return {
    posts: items.map(({ post }, index) => ({
      ...post,
      id: repeats.get(contentOf(marks[index]))![0].id ?? post.id,
    })),
    known: [...present, ...[...past].slice(0, MOST_PAST_ITEMS)],
  };
}
