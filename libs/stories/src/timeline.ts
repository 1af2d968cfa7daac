import { openingOf, pairsOf } from './terms.js';

const MOST_EVENTS = 30;
/** The share of new pairs that makes news. Right after an event, other words are mostly a retelling; hours later, less so. */
const NEWS = { atOnce: 0.7, later: 0.35, laterMs: 6 * 3_600_000 };
/** A toll or a sum that changes is news, even in the same words. */
const FIGURES = /\d[\d.]*(?=[万亿余多]?[人名死伤例元级%])/g;

/** The first post of a group of copies. */
export interface Telling {
  time: string;
  title: string;
  text: string;
  denial: boolean;
  minor: boolean;
  copies: number;
}

export interface StoryEvent<Post> {
  post: Post;
  event: 'first' | 'update' | 'denial';
  repeats: number;
}

const shareOutside = (pairs: number[], known: Set<number>): number =>
  pairs.filter((pair) => !known.has(pair)).length / (pairs.length || 1);

/** Of a story's posts, oldest first, those that told something new. */
export function timelineOf<Post extends Telling>(posts: Post[]): StoryEvent<Post>[] {
  const events: (StoryEvent<Post> & { pairs: Set<number> })[] = [];
  const [told, figures] = [new Set<number>(), new Set<string>()];
  for (const post of posts) {
    const opening = openingOf(post.text);
    const ofTitle = pairsOf(post.title);
    const pairs = [...ofTitle, ...pairsOf(opening)];
    const pause = Date.parse(post.time) - Date.parse(events.at(-1)?.post.time ?? post.time);
    const needed = NEWS.atOnce - (NEWS.atOnce - NEWS.later) * Math.min(1, pause / NEWS.laterMs);
    const isNew =
      Math.min(shareOutside(pairs, told), shareOutside(ofTitle, told)) >= needed ||
      (post.title.match(FIGURES) ?? []).some((figure) => !figures.has(figure));
    const peers = events.filter((event) => event.post.denial === post.denial);
    if (peers.length === 0 || (isNew && !post.minor)) {
      const event = post.denial ? 'denial' : events.length === 0 ? 'first' : 'update';
      events.push({ post, event, repeats: post.copies - 1, pairs: new Set(pairs) });
    } else {
      const distances = peers.map((peer) => shareOutside(pairs, peer.pairs));
      peers[distances.indexOf(Math.min(...distances))].repeats += post.copies;
    }
    for (const pair of pairs) told.add(pair);
    for (const figure of `${post.title}\n${opening}`.match(/\d[\d.]*/g) ?? []) figures.add(figure);
  }
  const essential = new Set([events[0], events.find(({ event }) => event === 'denial'), events.at(-1)]);
  const kept = events
    .toSorted((a, b) => +essential.has(b) - +essential.has(a) || b.repeats - a.repeats)
    .slice(0, MOST_EVENTS);
  return events
    .filter((event) => kept.includes(event))
    .map(({ post, event, repeats }) => ({ post, event, repeats }));
}
