import { Injectable } from '@nestjs/common';
import {
  type Brief,
  type BriefStory,
  type Citation,
  type RankedStory,
  type StoryPost,
  webAddressOf,
} from '#contracts';
import { type Filter, parseQuery, SearchRepository, StoryRepository, WatchRepository } from '#store';
import { otherLines } from './other-lines.js';

export const BRIEF_STORIES = 10;
const MORE_POSTS = 2;
const CANDIDATE_POSTS = 10;

export interface BriefRequest extends Pick<Brief, 'watch' | 'query' | 'language'> {
  from: Date;
  to: Date;
  limit?: number;
}

const citationOf = ({ title, summary, url, source, post_id, author, posted_at }: StoryPost): Citation => ({
  title,
  summary,
  url: webAddressOf(url),
  source,
  post_id,
  author,
  posted_at,
});

/** The top stories of a period, each in the words of its own posts. */
@Injectable()
export class BriefService {
  constructor(
    private readonly stories: StoryRepository,
    private readonly search: SearchRepository,
    private readonly watches: WatchRepository,
  ) {}

  async build(request: BriefRequest, signal?: AbortSignal): Promise<Brief> {
    const { watch, query, language, from, to, limit = BRIEF_STORIES } = request;
    const filter = { from, to, query: query ? parseQuery(query) : undefined };
    const ranked = await this.stories.ranked({ ...filter, limit }, signal);
    const { posts, truncated } = await this.search.trends(filter, signal);
    const items: BriefStory[] = [];
    for (const story of ranked.items) items.push(await this.itemOf(story, filter));
    return {
      watch,
      query,
      language,
      from: from.toISOString(),
      to: to.toISOString(),
      posts,
      stories: ranked.total,
      truncated,
      items,
    };
  }

  private async itemOf(story: RankedStory, filter: Filter): Promise<BriefStory> {
    const { story_id: storyId, best_post: best, matched, reposts, comments, likes, tone, denied } = story;
    const matching = await this.stories.postsOf(storyId, filter, CANDIDATE_POSTS);
    // The story's best post may be of another day. A denial leads whenever it came.
    const first = denied ? best : (matching.find(({ title }) => title) ?? best);
    const more = otherLines(first, matching).slice(0, MORE_POSTS);
    return {
      story_id: storyId,
      ...citationOf(first),
      excerpt: filter.query ? await this.watches.excerpt(filter.query, first) : null,
      posts: matched.posts,
      authors: matched.authors,
      reach: reposts + comments + likes,
      tone,
      denied,
      more: more.map(citationOf),
    };
  }
}
