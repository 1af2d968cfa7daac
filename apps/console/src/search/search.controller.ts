import { pipeline } from 'node:stream/promises';
import { Controller, Get, Query, Res } from '@nestjs/common';
import { ApiOkResponse, ApiOperation, ApiProduces, ApiTags } from '@nestjs/swagger';
import type { Response } from 'express';
import type { z } from 'zod';
import { openApiSchema, validated } from '#platform';
import { spreadsheetCsv } from '#store';
import { ApiQueries } from './api-queries.js';
import { type Item, type Page, pageSchema, type Trends, trendsSchema } from '../answers.js';
import { exportSchema, type Filter, filterSchema, type Search, searchSchema } from './schemas.js';
import { SummaryQueries } from './summary-queries.js';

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
  constructor(private readonly queries: SummaryQueries) {}

  @Get()
  @ApiOperation({ summary: 'Search the summaries, newest post first' })
  @ApiQueries(searchSchema)
  @ApiOkResponse({ schema: openApiSchema(pageSchema) })
  search(@Query(validated(searchSchema)) search: Search): Promise<Page> {
    return this.queries.search(search);
  }

  @Get('trends')
  @ApiOperation({ summary: 'Posts over time and the top hashtags, among the newest 100,000 matching posts' })
  @ApiQueries(filterSchema)
  @ApiOkResponse({ schema: openApiSchema(trendsSchema) })
  trends(@Query(validated(filterSchema)) filter: Filter): Promise<Trends> {
    return this.queries.trends(filter);
  }

  @Get('export')
  @ApiOperation({ summary: 'Every matching post, as CSV for a spreadsheet' })
  @ApiQueries(exportSchema)
  @ApiProduces('text/csv')
  @ApiOkResponse({ schema: { type: 'string' } })
  async export(
    @Query(validated(exportSchema)) filter: z.output<typeof exportSchema>,
    @Res() response: Response,
  ): Promise<void> {
    const search = { ...filter, cursor: undefined, limit: EXPORT_PAGE };
    // Before the headers, so that a database that is down gives an error and not an empty file.
    const first = await this.queries.search(search);
    response.attachment('summaries.csv');
    // A later fault cuts the connection, which the client sees as a failed download.
    await pipeline(spreadsheetCsv(EXPORTED, this.rowsFrom(first, search)), response).catch(() => undefined);
  }

  /** A query for each page, so that a slow download holds no connection to the database. */
  private async *rowsFrom(first: Page, search: Search): AsyncGenerator<unknown[]> {
    for (let page = first; ;) {
      yield* page.items.map((item) => EXPORTED.map((column) => item[column]));
      if (!page.next_cursor) return;
      page = await this.queries.search({
        ...search,
        cursor: searchSchema.shape.cursor.parse(page.next_cursor),
      });
    }
  }
}
