import { BadRequestException, Controller, Get, Query, Res } from '@nestjs/common';
import { ApiOkResponse, ApiOperation, ApiProduces, ApiTags } from '@nestjs/swagger';
import type { Response } from 'express';
import { z } from 'zod';
import { BRIEF_FORMATS, briefSchema, LANGUAGES, watchNameSchema } from '#contracts';
import {
  ApiQueries,
  ClientSignal,
  filterSchema,
  openApiSchema,
  optionalParameter,
  validated,
} from '#platform';
import { briefReport, htmlOf, markdownOf } from '#reports';
import { BRIEF_STORIES, BriefService } from './brief.service.js';
import { WatchService } from './watch.service.js';

const DAY_MS = 86_400_000;

const requestSchema = filterSchema.pick({ from: true, to: true }).extend({
  watch: optionalParameter(watchNameSchema, "Only the posts that match this watch's query"),
  query: optionalParameter(z.string(), 'Only the posts that match this, in the query language'),
  limit: z.coerce.number().int().min(1).max(100).default(BRIEF_STORIES).describe('The most stories'),
  format: z.enum(BRIEF_FORMATS).default('json'),
  language: z.enum(LANGUAGES).optional().describe("By default the watch's, or zh"),
});

@ApiTags('watches')
@Controller('v1/brief')
export class BriefController {
  constructor(
    private readonly briefs: BriefService,
    private readonly watches: WatchService,
  ) {}

  @Get()
  @ApiOperation({ summary: 'The top stories of a period, by default the last 24 hours' })
  @ApiQueries(requestSchema)
  @ApiProduces('application/json', 'text/markdown', 'text/html')
  @ApiOkResponse({ schema: openApiSchema(briefSchema) })
  async brief(
    @Query(validated(requestSchema)) request: z.output<typeof requestSchema>,
    @ClientSignal() signal: AbortSignal,
    @Res() response: Response,
  ): Promise<void> {
    const { to = new Date(), from = new Date(to.getTime() - DAY_MS), limit, format } = request;
    if (from >= to) throw new BadRequestException('from must be before to, which by default is now');
    if (request.watch && request.query) throw new BadRequestException('give a watch or a query, not both');
    const watch = request.watch ? await this.watches.find(request.watch) : undefined;
    const brief = await this.briefs.build(
      {
        watch: watch?.name ?? null,
        query: watch?.query ?? request.query ?? null,
        language: request.language ?? watch?.language ?? 'zh',
        from,
        to,
        limit,
      },
      signal,
    );
    response.set('content-security-policy', "default-src 'none'; style-src 'unsafe-inline'");
    if (format === 'json') response.json(brief);
    else response.type(format).send((format === 'md' ? markdownOf : htmlOf)(briefReport(brief)));
  }
}
