import { randomUUID } from 'node:crypto';
import type { Story } from '#contracts';
import type { AlertState, PostReference } from '#store';

const SURGE = { authors: 10, factor: 3 };
const MOST_QUOTES = 10;

/** A live post of a story, as one watch sees it. */
export interface Sighting extends PostReference {
  matches: boolean;
  denial: boolean;
}

const isSame = (one: PostReference, other: PostReference): boolean =>
  one.source === other.source && one.post_id === other.post_id;

/** The story's best post goes first, if it is among them. */
function quotesOf(posts: PostReference[], best?: PostReference): PostReference[] {
  return [...posts.filter((post) => best && isSame(post, best)), ...posts]
    .filter((post, index, all) => all.findIndex((other) => isSame(post, other)) === index)
    .slice(0, MOST_QUOTES)
    .map(({ source, post_id: postId }) => ({ source, post_id: postId }));
}

/**
 * What a story's new posts mean to a watch: a new alert, its last alert amended, or nothing. Once a watch has been
 * told of a story, it hears of its denial and its surges whether or not those posts match.
 */
export function nextAlert(
  watchId: number,
  story: Story,
  sightings: Sighting[],
  last: AlertState | undefined,
): AlertState | undefined {
  const { story_id: storyId, posts, authors, tone, denied, best_post: best } = story;
  const matching = sightings.filter(({ matches }) => matches);
  const denials = last?.denied ? [] : sightings.filter(({ denial }) => denial);
  const alert = (reason: AlertState['reason'], quoted: PostReference[]): AlertState => ({
    // Until it is let go, an alert takes in whatever else happens to its story.
    id: last?.gathering ? last.id : randomUUID(),
    watch_id: watchId,
    story_id: storyId,
    reason,
    posts,
    authors,
    tone,
    denied,
    gathering: true,
    quotes: quotesOf(quoted, best),
  });

  if (!last) return matching.length > 0 ? alert('new', matching) : undefined;
  if (last.gathering && last.reason === 'new') return alert('new', [...last.quotes, ...matching]);
  if (denials.length > 0) return alert('denial', denials);
  const standingBy = last.reason === 'denial' ? sightings.filter(({ denial }) => denial) : matching;
  if (last.gathering) return alert(last.reason, [...last.quotes, ...standingBy]);
  if (authors >= Math.max(SURGE.authors, SURGE.factor * last.authors))
    return alert('surge', matching.length > 0 ? matching : sightings);
  const quotes = quotesOf([...last.quotes, ...standingBy]);
  return quotes.length > last.quotes.length ? { ...last, quotes } : undefined;
}
