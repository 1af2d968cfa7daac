import { pipeline } from 'node:stream/promises';
import { applyDecorators, Controller, HttpCode, Post, Query, Req, Res } from '@nestjs/common';
import {
  ApiBody,
  ApiConflictResponse,
  ApiConsumes,
  ApiOkResponse,
  ApiOperation,
  ApiProduces,
  ApiTags,
} from '@nestjs/swagger';
import type { Request, Response } from 'express';
import { z } from 'zod';
import { ApiQueries, ClientSignal, openApiSchema, RawBody, validated } from '#platform';
import { readerSettings } from '#posts';
import { type FilePreview, filePreviewSchema, type ImportEvent, importEventSchema } from '../answers.js';
import { ImportService, type UploadedFile } from './import.service.js';

/** The flags of `import`. */
const optionsSchema = z.object({
  name: z
    .string()
    .max(300)
    .default('upload')
    .describe("The file's name, whose extension helps to tell its format"),
  source: readerSettings.source,
  encoding: readerSettings.encoding,
  input_format: readerSettings.inputFormat,
  crawled_at: readerSettings.crawledAt,
  text_column: readerSettings.textColumn,
  id_column: readerSettings.idColumn,
  date_column: readerSettings.dateColumn,
  author_column: readerSettings.authorColumn,
});
type Options = z.output<typeof optionsSchema>;

const TakesFile = (): MethodDecorator =>
  applyDecorators(
    HttpCode(200),
    RawBody(),
    ApiQueries(optionsSchema),
    ApiConsumes('application/octet-stream'),
    ApiBody({ schema: { type: 'string', format: 'binary' } }),
  );

const fileOf = (request: Request, options: Options): UploadedFile => ({
  name: options.name,
  content: (request.body as Buffer | undefined) ?? Buffer.alloc(0),
  settings: {
    source: options.source,
    encoding: options.encoding,
    inputFormat: options.input_format,
    crawledAt: options.crawled_at,
    textColumn: options.text_column,
    idColumn: options.id_column,
    dateColumn: options.date_column,
    authorColumn: options.author_column,
  },
});

async function* asLines(events: AsyncIterable<ImportEvent>): AsyncGenerator<string> {
  for await (const event of events) yield `${JSON.stringify(event)}\n`;
}

@ApiTags('posts')
@Controller('v1/imports')
export class ImportsController {
  constructor(private readonly imports: ImportService) {}

  @Post('preview')
  @TakesFile()
  @ApiOperation({ summary: 'How a file would be read. Stores nothing' })
  @ApiOkResponse({ schema: openApiSchema(filePreviewSchema) })
  preview(
    @Req() request: Request,
    @Query(validated(optionsSchema)) options: Options,
    @ClientSignal() signal: AbortSignal,
  ): Promise<FilePreview> {
    return this.imports.preview(fileOf(request, options), signal);
  }

  @Post()
  @TakesFile()
  @ApiOperation({ summary: "Accepts a file's posts, with a line of JSON for each batch" })
  @ApiProduces('application/x-ndjson')
  @ApiOkResponse({ schema: openApiSchema(importEventSchema) })
  @ApiConflictResponse({ description: 'Its ids are those of other posts: give it another source' })
  async import(
    @Req() request: Request,
    @Query(validated(optionsSchema)) options: Options,
    @ClientSignal() signal: AbortSignal,
    @Res() response: Response,
  ): Promise<void> {
    const batches = await this.imports.checkedBatches(fileOf(request, options), signal);
    response.type('application/x-ndjson').set('x-accel-buffering', 'no');
    // The only fault left is that the client has gone.
    await pipeline(asLines(this.imports.send(batches, signal)), response).catch(() => undefined);
  }
}
