import type { DocumentFrequencies } from './frequencies.js';
import { OpenStory } from './open-story.js';
import {
  dayOf,
  type Exemplar,
  type KeyEntry,
  type NewPost,
  type Placement,
  STORIES_PER_KEY,
  type StoryIndex,
  WINDOW_DAYS,
} from './story-index.js';
import { Centroid } from './vector.js';

/** The least likeness at which a post joins a story. */
const JOINS = 0.1;
/** The least likeness at which two stories become one, when a post could join both. */
const MERGES = 0.18;
const CANDIDATES = 4;
/** Posts whose keys are looked up together. A merge ends a run, and the rest are looked up again. */
const RUN_POSTS = 50;

/** Places posts one after another, on top of what the index held when it began. */
class Run<Post extends NewPost> {
  private readonly stories = new Map<number, OpenStory>();
  private readonly newEntries = new Map<number, KeyEntry[]>();
  private readonly grown = new Set<OpenStory>();
  private readonly placements: Placement<Post>[] = [];

  constructor(
    private readonly index: StoryIndex<Post>,
    private readonly frequencies: DocumentFrequencies,
    private lastStory: number,
  ) {}

  /** Places and saves the posts up to the first that causes a merge, and returns how many that was. */
  async place(posts: Post[]): Promise<number> {
    const entries = await this.index.lookUp(posts);
    await this.open(posts.flatMap((post, at) => this.candidates(post, entries[at])));
    let bridged: OpenStory[] = [];
    for (let at = 0; at < posts.length && bridged.length < 2; at++)
      bridged = await this.placeOne(posts[at], entries[at]);

    await this.index.save(this.placements);
    await this.index.setTitles([...this.grown].map((story) => [story.id, story.best()]));
    if (bridged.length > 1) await this.merge(bridged);
    return this.placements.length;
  }

  /** Returns the post's story, and those that it shows to be the same. */
  private async placeOne(post: Post, entries: KeyEntry[]): Promise<OpenStory[]> {
    const member: Exemplar = { ...post, vector: this.frequencies.vectorOf(post.counts) };
    const own = new Centroid([member.vector]);
    const [nearest, ...others] = (await this.open(this.candidates(post, entries)))
      .map((story) => ({ story, likeness: story.likenessTo(member, own) }))
      .filter(({ likeness }) => likeness >= JOINS)
      .sort((a, b) => b.likeness - a.likeness)
      .map(({ story }) => story);

    const story = nearest ?? new OpenStory(++this.lastStory, []);
    const exemplar = story.add(member, own);
    this.stories.set(story.id, story);
    this.placements.push({ post, vector: member.vector, story: story.id, founder: !nearest, exemplar });
    if (!nearest) this.frequencies.add(member.vector);
    else if (exemplar) this.grown.add(story);
    if (exemplar) this.addKeys(post, story.id);
    return [story, ...others.filter((other) => other.likenessToStory(story) >= MERGES)];
  }

  /** The stories that share the rarest keys with a post. They are those that the index would give if it were up to date. */
  private candidates({ keys, time }: Post, stored: KeyEntry[]): number[] {
    const byKey = new Map<number, KeyEntry[]>(keys.map((key) => [key, []]));
    for (const entry of stored) byKey.get(entry[0])!.push(entry);
    const votes = new Map<number, number>();
    for (const [key, entries] of byKey) {
      for (const entry of this.newEntries.get(key) ?? []) {
        const isKnown = entries.some(([, day, story]) => day === entry[1] && story === entry[2]);
        if (!isKnown && Math.abs(entry[1] - dayOf(time)) <= WINDOW_DAYS) entries.push(entry);
      }
      const latest = entries.sort((a, b) => b[1] - a[1] || b[2] - a[2]).slice(0, STORIES_PER_KEY);
      for (const story of new Set(latest.map(([, , story]) => story)))
        votes.set(story, (votes.get(story) ?? 0) + this.frequencies.idf(key));
    }
    return [...votes]
      .sort((a, b) => b[1] - a[1] || b[0] - a[0])
      .slice(0, CANDIDATES)
      .map(([story]) => story);
  }

  private addKeys({ keys, time }: Post, story: number): void {
    for (const key of keys)
      this.newEntries.set(key, [...(this.newEntries.get(key) ?? []), [key, dayOf(time), story]]);
  }

  private async open(ids: number[]): Promise<OpenStory[]> {
    const missing = [...new Set(ids)].filter((id) => !this.stories.has(id));
    if (missing.length > 0) {
      for (const [id, exemplars] of await this.index.exemplarsOf(missing))
        this.stories.set(id, new OpenStory(id, exemplars));
    }
    return ids.flatMap((id) => this.stories.get(id) ?? []);
  }

  private async merge(stories: OpenStory[]): Promise<void> {
    const [into, ...rest] = stories.sort((a, b) => b.exemplars.length - a.exemplars.length || a.id - b.id);
    for (const from of rest) await this.index.merge(from.id, into.id);
    await retitle([into.id], this.index);
  }
}

export async function retitle<Post extends NewPost>(
  stories: number[],
  index: StoryIndex<Post>,
): Promise<void> {
  const exemplars = [...(await index.exemplarsOf(stories))];
  await index.setTitles(exemplars.map(([id, members]) => [id, new OpenStory(id, members).best()]));
}

/** Gives each post a story, in one pass. The result depends on the posts' order, but not on how they are cut into batches. */
export async function group<Post extends NewPost>(
  posts: Post[],
  index: StoryIndex<Post>,
  frequencies: DocumentFrequencies,
): Promise<void> {
  for (let placed = 0; placed < posts.length;) {
    const run = new Run(index, frequencies, await index.lastStory());
    placed += await run.place(posts.slice(placed, placed + RUN_POSTS));
  }
}
