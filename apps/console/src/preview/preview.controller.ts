import { BadRequestException, Body, Controller, HttpCode, Post, Res } from '@nestjs/common';
import { ApiBody, ApiOkResponse, ApiOperation, ApiTags } from '@nestjs/swagger';
import type { Response } from 'express';
import { z } from 'zod';
import { acceptPost, PostError } from '#posts';
import { ClientSignal, openApiSchema, validated } from '#platform';
import { type Preview, previewSchema } from '../answers.js';
import { PreviewService } from './preview.service.js';

const requestSchema = z.object({
  text: z.string(),
  headline: z.string().nullish().describe("The author's headline, where it is not in the text"),
});

@ApiTags('summaries')
@Controller('v1/preview')
export class PreviewController {
  constructor(private readonly previews: PreviewService) {}

  @Post()
  @HttpCode(200)
  @ApiOperation({ summary: 'Summarize one text and show its word lattice, storing nothing' })
  @ApiBody({ schema: openApiSchema(requestSchema) })
  @ApiOkResponse({ schema: openApiSchema(previewSchema) })
  async preview(
    @Body(validated(requestSchema)) request: z.infer<typeof requestSchema>,
    @Res({ passthrough: true }) response: Response,
    @ClientSignal() signal: AbortSignal,
  ): Promise<Preview> {
    try {
      return await this.previews.preview(acceptPost(request).post, { response, signal });
    } catch (error) {
      throw error instanceof PostError ? new BadRequestException(error.message) : error;
    }
  }
}
