import { Body, Controller, Get, HttpCode, NotFoundException, Param, Post } from '@nestjs/common';
import {
  ApiBody,
  ApiNotFoundResponse,
  ApiOkResponse,
  ApiOperation,
  ApiParam,
  ApiTags,
} from '@nestjs/swagger';
import {
  keyOf,
  type PostKey,
  postKeySchema,
  type PostState,
  postStateSchema,
  type Progress,
  progressRequestSchema,
  progressSchema,
} from '#contracts';
import { DeadLetterRepository, PostRepository } from '#store';
import { ClientSignal, openApiSchema, validated } from '#platform';
import { asStored } from './stored-key.js';

@ApiTags('posts')
@Controller('v1/posts')
export class PostStateController {
  constructor(
    private readonly posts: PostRepository,
    private readonly deadLetters: DeadLetterRepository,
  ) {}

  @Get(':source/:id')
  @ApiOperation({ summary: 'Where a post is: in flight, summarized or dead' })
  @ApiParam({ name: 'id', type: String })
  @ApiParam({ name: 'source', type: String, example: 'default' })
  @ApiOkResponse({ schema: openApiSchema(postStateSchema) })
  @ApiNotFoundResponse({ description: 'No such post has been accepted' })
  async state(
    @Param(validated(postKeySchema)) sent: PostKey,
    @ClientSignal() signal: AbortSignal,
  ): Promise<PostState> {
    const key = asStored(sent);
    const [state] = await this.posts.states([key], signal);
    if (state === 'unknown') throw new NotFoundException(`no post ${keyOf(key)} has been accepted`);
    if (state === 'deleted') throw new NotFoundException(`the post ${keyOf(key)} has been deleted`);
    return {
      ...key,
      state,
      summary: (state === 'summarized' && (await this.posts.newestSummary(key))) || null,
      dead_letter: (state === 'dead' && (await this.deadLetters.ofPost(key))) || null,
    };
  }

  @Post('progress')
  @HttpCode(200)
  @ApiOperation({ summary: 'How many of these posts are in each state' })
  @ApiBody({ schema: openApiSchema(progressRequestSchema) })
  @ApiOkResponse({ schema: openApiSchema(progressSchema) })
  async progress(
    @Body(validated(progressRequestSchema)) { keys }: { keys: PostKey[] },
    @ClientSignal() signal: AbortSignal,
  ): Promise<Progress> {
    const progress = { summarized: 0, dead: 0, in_flight: 0, deleted: 0, unknown: 0 };
    for (const state of await this.posts.states(keys.map(asStored), signal)) progress[state]++;
    return progress;
  }
}
