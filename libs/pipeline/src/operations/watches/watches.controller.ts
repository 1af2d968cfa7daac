import { Body, Controller, Delete, Get, HttpCode, Param, Post, Query, Req, Res } from '@nestjs/common';
import { ApiBody, ApiOperation, ApiProduces, ApiResponse, ApiTags } from '@nestjs/swagger';
import type { Request, Response } from 'express';
import { z } from 'zod';
import {
  type AlertList,
  alertListSchema,
  type TestResult,
  testResultSchema,
  type Watch,
  type WatchList,
  watchListSchema,
  watchNameSchema,
  watchRequestSchema,
  watchSchema,
} from '#contracts';
import { ApiQueries, openApiSchema, validated } from '#platform';
import { rssOf } from '#reports';
import { ChannelRepository, WatchRepository } from '#store';
import { BriefService } from './brief.service.js';
import { WatchService } from './watch.service.js';

const FEED = { alerts: 200, briefs: 3 };

const watchName = validated(watchNameSchema);
const alertsSchema = z.object({ limit: z.coerce.number().int().min(1).max(1000).default(50) });
const Answers = (schema: z.ZodType): MethodDecorator =>
  ApiResponse({ status: '2XX', schema: openApiSchema(schema) });

@ApiTags('watches')
@Controller('v1/watches')
export class WatchesController {
  constructor(
    private readonly service: WatchService,
    private readonly watches: WatchRepository,
    private readonly channels: ChannelRepository,
    private readonly briefs: BriefService,
  ) {}

  @Get()
  @ApiOperation({ summary: 'The watches, and the channels that they may name' })
  @Answers(watchListSchema)
  async list(): Promise<WatchList> {
    return { items: await this.watches.list(), channels: await this.channels.health() };
  }

  @Post()
  @ApiOperation({ summary: 'Saves a query, which alerts from now on' })
  @ApiBody({ schema: openApiSchema(watchRequestSchema) })
  @Answers(watchSchema)
  add(@Body(validated(watchRequestSchema)) request: z.output<typeof watchRequestSchema>): Promise<Watch> {
    return this.service.save(request);
  }

  @Get(':name')
  @ApiOperation({ summary: 'One watch' })
  @Answers(watchSchema)
  one(@Param('name', watchName) name: string): Promise<Watch> {
    return this.service.find(name);
  }

  @Delete(':name')
  @ApiOperation({ summary: 'Removes a watch with its alerts, sent or not' })
  @Answers(watchSchema)
  async remove(@Param('name', watchName) name: string): Promise<Watch> {
    const watch = await this.service.find(name);
    await this.watches.remove(name);
    return watch;
  }

  @Post(':name/test')
  @HttpCode(200)
  @ApiOperation({ summary: 'Sends a test message to each of its channels, and waits up to 25 s for them' })
  @Answers(testResultSchema)
  async test(@Param('name', watchName) name: string): Promise<TestResult> {
    return { deliveries: await this.service.test(name) };
  }

  @Get(':name/alerts')
  @ApiOperation({ summary: 'Its latest alerts, and how each channel took them' })
  @ApiQueries(alertsSchema)
  @Answers(alertListSchema)
  async alerts(
    @Param('name', watchName) name: string,
    @Query(validated(alertsSchema)) { limit }: z.output<typeof alertsSchema>,
  ): Promise<AlertList> {
    await this.service.find(name);
    return { items: await this.watches.alerts(name, limit) };
  }

  @Get(':name/feed.xml')
  @ApiOperation({ summary: 'Its latest alerts and daily briefs, as RSS' })
  @ApiProduces('application/rss+xml')
  async feed(
    @Param('name', watchName) name: string,
    @Req() request: Request,
    @Res() response: Response,
  ): Promise<void> {
    const watch = await this.service.find(name);
    const alerts = await this.watches.alerts(name, FEED.alerts);
    const briefs = [];
    for (const { id, ...period } of await this.watches.briefs(name, FEED.briefs))
      briefs.push({ id, ...(await this.briefs.build({ ...watch, ...period, watch: name })) });
    response
      .type('application/rss+xml')
      .send(rssOf(watch, alerts, briefs, `${request.protocol}://${request.host}/`));
  }
}
