import { pipeline } from 'node:stream/promises';
import { Controller, Get, Headers, Inject, Query, Res } from '@nestjs/common';
import { ApiHeader, ApiOkResponse, ApiOperation, ApiProduces, ApiTags } from '@nestjs/swagger';
import type { Response } from 'express';
import type { Logger } from 'pino';
import type { z } from 'zod';
import { type Changes, changesSchema, itemSchema } from '#contracts';
import { ApiQueries, ClientSignal, LOG, openApiSchema, validated } from '#platform';
import { SearchRepository } from '#store';
import { eventIdSchema, streamSchema } from '../search/schemas.js';
import { SummaryStream } from './summary-stream.js';

const ROWS_PER_POLL = 1000;

@ApiTags('summaries')
@Controller('v1/summaries')
export class StreamController {
  constructor(
    private readonly repository: SearchRepository,
    private readonly summaries: SummaryStream,
    @Inject(LOG) private readonly log: Logger,
  ) {}

  // The page polls this: a browser has six connections for all its tabs, and a stream would hold one in each.
  @Get('changes')
  @ApiOperation({ summary: 'What the stream would send now, for a client that polls' })
  @ApiQueries(streamSchema)
  @ApiOkResponse({ schema: openApiSchema(changesSchema) })
  async changes(
    @Query(validated(streamSchema)) { after, ...filter }: z.output<typeof streamSchema>,
    @ClientSignal() signal: AbortSignal,
  ): Promise<Changes> {
    const lastSeq = await this.repository.lastSeq();
    const position = after ?? lastSeq;
    const upTo = Math.min(lastSeq, position + ROWS_PER_POLL);
    const rows = position < upTo ? await this.repository.storedBetween(filter, position, upTo, signal) : [];
    return { items: rows.map(({ item }) => item), last_event_id: String(upTo), more: upTo < lastSeq };
  }

  @Get('stream')
  @ApiOperation({ summary: 'Each matching summary as it is stored or changed, as server-sent events' })
  @ApiQueries(streamSchema)
  @ApiHeader({ name: 'last-event-id', required: false, description: 'Resume after this event' })
  @ApiProduces('text/event-stream')
  @ApiOkResponse({ description: "Each event's data is one item", schema: openApiSchema(itemSchema) })
  async stream(
    @Query(validated(streamSchema)) { after, ...filter }: z.output<typeof streamSchema>,
    @Headers('last-event-id') lastEventId: string | undefined,
    @ClientSignal() gone: AbortSignal,
    @Res() response: Response,
  ): Promise<void> {
    const resumeAfter = validated(eventIdSchema).transform(lastEventId, { type: 'custom' }) ?? after;
    const lastSeq = await this.repository.lastSeq();
    const position = Math.min(resumeAfter ?? lastSeq, lastSeq);

    response.type('text/event-stream').set({ 'cache-control': 'no-store', 'x-accel-buffering': 'no' });
    const signal = AbortSignal.any([gone, this.summaries.stopped]);
    // After any fault the client reconnects, and loses nothing.
    await pipeline(this.summaries.events(filter, position, lastSeq, signal), response, { signal }).catch(
      (error: Error) => {
        if (!signal.aborted) this.log.warn(`closed a stream of summaries: ${error.message}`);
        response.destroy();
      },
    );
  }
}
