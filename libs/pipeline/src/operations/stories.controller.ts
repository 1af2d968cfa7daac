import { Controller, Get, NotFoundException, Param, Query } from '@nestjs/common';
import { ApiNotFoundResponse, ApiOkResponse, ApiOperation, ApiTags } from '@nestjs/swagger';
import { z } from 'zod';
import { type StoryDetail, storyDetailSchema, type StoryPage, storyPageSchema } from '#contracts';
import { ApiQueries, ClientSignal, filterSchema, openApiSchema, storyIdSchema, validated } from '#platform';
import { StoryRepository, type StorySearch } from '#store';

const count = (least: number, most: number): z.ZodCoercedNumber =>
  z.coerce.number().int().min(least).max(most);

const searchSchema = filterSchema.omit({ fingerprint: true, story_id: true }).extend({
  min_posts: count(1, 1e9).default(1).describe('Only stories with at least this many posts'),
  limit: count(1, 200).default(20).describe('The most stories in a page'),
  offset: count(0, 1e6).default(0).describe('Stories to skip'),
});

@ApiTags('stories')
@Controller('v1/stories')
export class StoriesController {
  constructor(private readonly stories: StoryRepository) {}

  @Get()
  @ApiOperation({ summary: 'The stories of the matching posts, ranked by authors and growth' })
  @ApiQueries(searchSchema)
  @ApiOkResponse({ schema: openApiSchema(storyPageSchema) })
  ranked(
    @Query(validated(searchSchema)) search: StorySearch,
    @ClientSignal() signal: AbortSignal,
  ): Promise<StoryPage> {
    return this.stories.ranked(search, signal);
  }

  @Get(':id')
  @ApiOperation({ summary: 'One story, with its timeline and curve' })
  @ApiOkResponse({ schema: openApiSchema(storyDetailSchema) })
  @ApiNotFoundResponse({ description: 'There is no such story, or all its posts were deleted' })
  async detail(
    @Param('id', validated(storyIdSchema)) id: number,
    @ClientSignal() signal: AbortSignal,
  ): Promise<StoryDetail> {
    const story = await this.stories.detail(id, signal);
    if (!story) throw new NotFoundException(`there is no story ${id}`);
    return story;
  }
}
