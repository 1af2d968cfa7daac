import type { PostTerms } from './terms.js';
import type { Vector } from './vector.js';

/** A post looks for stories that were told within this many days of it. */
export const WINDOW_DAYS = 5;
/** Each key leads to no more stories than this, however many have it. */
export const STORIES_PER_KEY = 4;
/** A story's centroid is made of its first tellings. So it cannot drift, and costs the same however long it grows. */
export const MOST_EXEMPLARS = 32;
/** Room for denials that come later. */
export const SPARE_EXEMPLARS = 8;

export const DAY_MS = 86_400_000;
export const dayOf = (time: number): number => Math.floor(time / DAY_MS);

interface Traits {
  /** Rises with the order of arrival. */
  id: number;
  time: number;
  /** A hash of its author or, without one, of its text. */
  voice: number;
  denial: boolean;
  /** How well its title would serve a story, from 0 to 1. */
  merit: number;
}

export interface NewPost extends Traits, PostTerms {}

export interface Exemplar extends Traits, Pick<PostTerms, 'inTitle' | 'places'> {
  vector: Vector;
}

export interface Placement<Post extends NewPost = NewPost> {
  post: Post;
  vector: Vector;
  story: number;
  founder: boolean;
  exemplar: boolean;
}

/** An exemplar of this story and day has this key. */
export type KeyEntry = [key: number, day: number, story: number];

/** Where the stories are kept between batches. */
export interface StoryIndex<Post extends NewPost = NewPost> {
  /** For each key of each post, at least its last STORIES_PER_KEY entries within the window, by day and then by story. */
  lookUp(posts: Post[]): Promise<KeyEntry[][]>;
  /** Denials first, and then in the order of arrival. */
  exemplarsOf(stories: number[]): Promise<Map<number, Exemplar[]>>;
  /** The highest number that a story has ever had. */
  lastStory(): Promise<number>;
  save(placements: Placement<Post>[]): Promise<void>;
  /** Gives each of these stories the title of one of its exemplars. */
  setTitles(titles: [story: number, exemplar: number][]): Promise<void>;
  merge(from: number, into: number): Promise<void>;
}
