import { Controller, HttpCode, Post, Query, Req } from '@nestjs/common';
import {
  ApiAcceptedResponse,
  ApiBody,
  ApiConsumes,
  ApiOperation,
  ApiQuery,
  ApiResponse,
  ApiTags,
} from '@nestjs/swagger';
import type { Request } from 'express';
import { z } from 'zod';
import { type Receipt, receiptSchema } from '#contracts';
import { MAX_HEADLINE_CHARACTERS, MAX_POST_CHARACTERS } from '#posts';
import { PostIntake } from '#pipeline';
import { Metrics, openApiSchema, UnparsedBody, validated } from '#platform';
import { readRequestBody } from './request-body.js';

/** For the documentation: `acceptPost` does the checking. */
const sentPost = z
  .object({
    text: z.string().max(MAX_POST_CHARACTERS),
    headline: z
      .string()
      .max(MAX_HEADLINE_CHARACTERS)
      .optional()
      .describe("The author's headline, where it is not in the text"),
    id: z.string().optional().describe('Derived from the content when absent'),
    source: z.string().optional(),
    author: z.string().optional(),
    url: z.string().optional(),
    created_at: z.string().optional().describe('Beijing time unless it has a zone'),
    crawled_at: z
      .string()
      .optional()
      .describe('Relative dates count from it, and the later crawl of a post wins'),
    reposts: z.int().optional(),
    comments: z.int().optional(),
    likes: z.int().optional(),
    extra: z.record(z.string(), z.unknown()).optional().describe('Your own fields, up to 4 kB'),
  })
  .meta({
    example: {
      text: '市气象台今天发布暴雨橙色预警，预计今夜到明天全市有大到暴雨，请市民减少外出，注意防范城市内涝。',
    },
  });

@ApiTags('posts')
@Controller('v1/posts')
export class PostsController {
  constructor(
    private readonly intake: PostIntake,
    private readonly metrics: Metrics,
  ) {}

  @Post()
  @HttpCode(202)
  @UnparsedBody()
  @ApiOperation({ summary: 'Accepts one post, an array of posts, or NDJSON' })
  @ApiConsumes('application/json', 'application/x-ndjson')
  @ApiBody({ schema: openApiSchema(z.union([sentPost, z.array(sentPost)])) })
  @ApiQuery({ name: 'source', required: false, description: 'For the posts that name none' })
  @ApiQuery({
    name: 'dry_run',
    required: false,
    type: Boolean,
    description: 'Gives the receipt, and stores nothing',
  })
  @ApiAcceptedResponse({
    schema: openApiSchema(receiptSchema),
    description: 'The accepted posts are durable',
  })
  @ApiResponse({ status: 413, description: 'The request is past a limit' })
  @ApiResponse({
    status: 503,
    description:
      'The bus or the memory for uploads is full, or the bus is away: send the request again after Retry-After',
  })
  async accept(
    @Req() request: Request,
    @Query('source', validated(z.string().optional())) source?: string,
    @Query('dry_run', validated(z.stringbool().optional())) dryRun?: boolean,
  ): Promise<Receipt> {
    const ndjson = /ndjson|jsonl|json-?lines/.test(request.headers['content-type'] ?? '');
    const { posts, receipt } = await readRequestBody((request.body as string | undefined) ?? '', {
      ndjson,
      source,
    });
    const intake = await (dryRun ? this.intake.preview(posts) : this.intake.accept(posts));
    if (!dryRun) this.metrics.rejected.inc(receipt.rejected.length);
    const rejected = new Set(receipt.rejected.map(({ index }) => index));
    const places = [...Array(posts.length + rejected.size).keys()].filter((index) => !rejected.has(index));
    return {
      ...receipt,
      ...intake,
      renamed: intake.renamed.map(({ index, id }) => ({ index: places[index], id })),
    };
  }
}
