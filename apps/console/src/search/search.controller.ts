import { pipeline } from 'node:stream/promises';
import { Controller, Get, Query, Res } from '@nestjs/common';
import { ApiOkResponse, ApiOperation, ApiProduces, ApiTags } from '@nestjs/swagger';
import type { Response } from 'express';
import type { z } from 'zod';
import { type Item, type Page, pageSchema, type Trends, trendsSchema } from '#contracts';
import { ApiQueries, ClientSignal, filterSchema, openApiSchema, validated } from '#platform';
import { type Filter, type Found, type Search, SearchRepository, spreadsheetCsv } from '#store';
import { cursorOf, exportSchema, searchSchema } from './schemas.js';

const EXPORT_PAGE = 500;
const EXPORTED: (keyof Item)[] = [
  'source',
  'post_id',
  'posted_at',
  'author',
  'summary',
  'headline',
  'text',
  'hashtags',
  'keywords',
  'copies',
  'url',
  'method',
  'model_version',
  'title',
  'kind',
  'tone',
  'cut',
];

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
    const { items, next } = await this.summaries.search(search, signal);
    return { items, next_cursor: next ? cursorOf(next) : null, last_event_id: String(lastSeq) };
  }

  @Get('trends')
  @ApiOperation({ summary: 'Posts over time and the top hashtags, among the newest 100,000 matching posts' })
  @ApiQueries(filterSchema)
  @ApiOkResponse({ schema: openApiSchema(trendsSchema) })
  trends(
    @Query(validated(filterSchema)) filter: Filter,
    @ClientSignal() signal: AbortSignal,
  ): Promise<Trends> {
    return this.summaries.trends(filter, signal);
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
    const search = { ...filter, limit: EXPORT_PAGE };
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
      yield* page.items.map((item) => EXPORTED.map((column) => item[column]));
      if (!page.next) return;
      page = await this.summaries.search({ ...search, cursor: page.next }, signal);
    }
  }
}
