import { Body, Controller, Delete, HttpCode, NotFoundException, Param, Post } from '@nestjs/common';
import {
  ApiBody,
  ApiNotFoundResponse,
  ApiOkResponse,
  ApiOperation,
  ApiParam,
  ApiTags,
} from '@nestjs/swagger';
import {
  type DeletionFilter,
  type DeletionRequest,
  deletionRequestSchema,
  type DeletionResult,
  deletionResultSchema,
  keyOf,
  type PostKey,
  postKeySchema,
  type UndoRequest,
  undoRequestSchema,
  type UndoResult,
  undoResultSchema,
} from '#contracts';
import { openApiSchema, validated } from '#platform';
import { normalizeId } from '#posts';
import { DeletionRepository, PostRepository } from '#store';
import { asStored } from './stored-key.js';

/** A request answers after this long, with where to go on. */
const WORK_MS = 10_000;

const withStoredIds = (filter: DeletionFilter): DeletionFilter => ({
  ...filter,
  ids: filter.ids?.map(normalizeId),
});

@ApiTags('posts')
@Controller('v1')
export class DeletionsController {
  constructor(
    private readonly deletions: DeletionRepository,
    private readonly posts: PostRepository,
  ) {}

  @Delete('posts/:source/:id')
  @ApiOperation({ summary: 'Deletes a post from every table, and refuses its key from now on' })
  @ApiParam({ name: 'id', type: String })
  @ApiParam({ name: 'source', type: String, example: 'default' })
  @ApiOkResponse({
    schema: openApiSchema(deletionResultSchema),
    description: 'With 0 if it was deleted before',
  })
  @ApiNotFoundResponse({ description: 'No such post has been accepted' })
  async deleteOne(@Param(validated(postKeySchema)) sent: PostKey): Promise<DeletionResult> {
    const key = asStored(sent);
    const [state] = await this.posts.states([key]);
    if (state === 'unknown') throw new NotFoundException(`no post ${keyOf(key)} has been accepted`);
    return { deleted: await this.deletions.delete([key]) };
  }

  @Post('deletions')
  @HttpCode(200)
  @ApiOperation({ summary: 'Deletes the posts that match, or counts them' })
  @ApiBody({ schema: openApiSchema(deletionRequestSchema) })
  @ApiOkResponse({ schema: openApiSchema(deletionResultSchema) })
  async deleteMany(
    @Body(validated(deletionRequestSchema)) request: DeletionRequest,
  ): Promise<DeletionResult> {
    const filter = withStoredIds(request);
    const deadline = performance.now() + WORK_MS;
    const result: DeletionResult = { deleted: 0, next: request.after };
    do {
      const { keys, next } = await this.deletions.find(filter, result.next);
      result.deleted += request.dry_run ? keys.length : await this.deletions.delete(keys);
      result.next = next;
    } while (result.next && performance.now() < deadline);
    return result;
  }

  @Post('deletions/undo')
  @HttpCode(200)
  @ApiOperation({ summary: 'Lets deleted posts be sent again. It restores nothing' })
  @ApiBody({ schema: openApiSchema(undoRequestSchema) })
  @ApiOkResponse({ schema: openApiSchema(undoResultSchema) })
  async undo(@Body(validated(undoRequestSchema)) request: UndoRequest): Promise<UndoResult> {
    return { lifted: await this.deletions.lift(withStoredIds(request), { dryRun: request.dry_run }) };
  }
}
