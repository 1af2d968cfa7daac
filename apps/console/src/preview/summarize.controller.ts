import {
  BadRequestException,
  Body,
  Controller,
  HttpCode,
  PayloadTooLargeException,
  Post,
  Res,
} from '@nestjs/common';
import { ApiBody, ApiOkResponse, ApiOperation, ApiResponse, ApiTags } from '@nestjs/swagger';
import type { Response } from 'express';
import { z } from 'zod';
import { ClientSignal, openApiSchema } from '#platform';
import { MAX_HEADLINE_CHARACTERS, MAX_POST_CHARACTERS } from '#posts';
import { acceptPosts, InvalidPostError } from '#summarize';
import { type Summarized, summarizedSchema } from '../answers.js';
import { MAX_POSTS_UNDER_WAY, PreviewService } from './preview.service.js';

export const MAX_BATCH_POSTS = 1000;

/** For the documentation: `acceptPosts` does the checking. */
const text = z.string().max(MAX_POST_CHARACTERS);
const post = z
  .looseObject({ text, headline: z.string().max(MAX_HEADLINE_CHARACTERS).optional() })
  .describe('As in POST /v1/posts');
const requestSchema = z.array(z.union([post, text])).max(MAX_BATCH_POSTS);

@ApiTags('summaries')
@Controller('v1/summarize')
export class SummarizeController {
  constructor(private readonly previews: PreviewService) {}

  @Post()
  @HttpCode(200)
  @ApiOperation({ summary: 'Summarize an array of posts or texts, in order, storing nothing' })
  @ApiBody({ schema: openApiSchema(requestSchema) })
  @ApiOkResponse({ schema: openApiSchema(summarizedSchema) })
  @ApiResponse({ status: 400, description: 'A post is malformed: the message names the first, from 0' })
  @ApiResponse({ status: 413, description: `More than ${MAX_BATCH_POSTS} posts, or than 16 MB` })
  @ApiResponse({ status: 422, description: 'The model fails on the post that the message names' })
  @ApiResponse({
    status: 429,
    description: `More than ${MAX_POSTS_UNDER_WAY} posts would be under way: send it again after Retry-After`,
  })
  async summarize(
    @Body() body: unknown,
    @Res({ passthrough: true }) response: Response,
    @ClientSignal() signal: AbortSignal,
  ): Promise<Summarized> {
    if (!Array.isArray(body))
      throw new BadRequestException('the body must be a JSON array of posts or texts');
    if (body.length > MAX_BATCH_POSTS) {
      const limit = MAX_BATCH_POSTS.toLocaleString('en');
      throw new PayloadTooLargeException(
        `the request has more than the limit of ${limit} posts: send it in parts`,
      );
    }
    try {
      return { items: await this.previews.summarize(acceptPosts(body), { response, signal }) };
    } catch (error) {
      throw error instanceof InvalidPostError ? new BadRequestException(error.message) : error;
    }
  }
}
