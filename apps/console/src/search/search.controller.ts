import { pipeline } from 'node:stream/promises';
import { Controller, Get, Query, Res } from '@nestjs/common';
import { ApiOkResponse, ApiOperation, ApiProduces, ApiTags } from '@nestjs/swagger';
import type { Response } from 'express';
import type { z } from 'zod';
import {
  type Page,
  pageSchema,
  type PostKey,
  postKeySchema,
  type Revisions,
  revisionsSchema,
  type Trends,
  trendsSchema,
} from '#contracts';
import { ApiQueries, ClientSignal, filterSchema, openApiSchema, validated } from '#platform';
import { type Filter, type Found, type Search, SearchRepository, spreadsheetCsv } from '#store';
import { EXPORTED, exportedRow } from './export-columns.js';
import { cursorOf, exportSchema, searchSchema } from './schemas.js';

const EXPORT_PAGE = 500;

@ApiTags('summaries')
@Controller('v1/summaries')
export class SearchController {
  constructor(private readonly summaries: SearchRepository) {}

  @Get()
  @ApiOperation({ summary: 'Search the summaries, newest post first' })
  @ApiQueries(searchSchema)
  @ApiOkResponse({ schema: openApiSchema(pageSchema) })
  async search(
    @Query(validated(searchSchema)) search: Search,
    @ClientSignal() signal: AbortSignal,
  ): Promise<Page> {
    const lastSeq = await this.summaries.lastSeq();
    const { items, next, truncated } = await this.summaries.search(search, signal);
    return { items, next_cursor: next ? cursorOf(next) : null, truncated, last_event_id: String(lastSeq) };
  }

  @Get('trends')
  @ApiOperation({ summary: 'Posts over time and the top hashtags' })
  @ApiQueries(filterSchema)
  @ApiOkResponse({ schema: openApiSchema(trendsSchema) })
  trends(
    @Query(validated(filterSchema)) filter: Filter,
    @ClientSignal() signal: AbortSignal,
  ): Promise<Trends> {
    return this.summaries.trends(filter, signal);
  }

  @Get('revisions')
  @ApiOperation({ summary: 'The 20 texts that a post last had before its present one' })
  @ApiQueries(postKeySchema)
  @ApiOkResponse({ schema: openApiSchema(revisionsSchema) })
  async revisions(@Query(validated(postKeySchema)) key: PostKey): Promise<Revisions> {
    return { items: await this.summaries.revisions(key) };
  }

  @Get('export')
  @ApiOperation({ summary: 'Every matching post, as CSV for a spreadsheet' })
  @ApiQueries(exportSchema)
  @ApiProduces('text/csv')
  @ApiOkResponse({ schema: { type: 'string' } })
  async export(
    @Query(validated(exportSchema)) filter: z.output<typeof exportSchema>,
    @ClientSignal() signal: AbortSignal,
    @Res() response: Response,
  ): Promise<void> {
    const search = { ...filter, limit: EXPORT_PAGE, allCopies: true };
    // Before the headers, so that a database that is down gives an error and not an empty file.
    const first = await this.summaries.search(search, signal);
    response.attachment('summaries.csv');
    // A later fault cuts the connection, which the client sees as a failed download.
    await pipeline(spreadsheetCsv(EXPORTED, this.rowsFrom(first, search, signal)), response).catch(
      () => undefined,
    );
  }

  /** A query for each page, so that a slow download holds no connection to the database. */
  private async *rowsFrom(first: Found, search: Search, signal: AbortSignal): AsyncGenerator<unknown[]> {
    for (let page = first; ;) {
      yield* page.items.map(exportedRow);
      if (!page.next) return;
      page = await this.summaries.search({ ...search, cursor: page.next }, signal);
    }
  }
}
