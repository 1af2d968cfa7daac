import { Body, Controller, Get, HttpCode, Inject, NotFoundException, Post, Query } from '@nestjs/common';
import {
  ApiAcceptedResponse,
  ApiBody,
  ApiOkResponse,
  ApiOperation,
  ApiQuery,
  ApiTags,
} from '@nestjs/swagger';
import { z } from 'zod';
import type { Bus } from '#bus';
import { type DeadLetter, deadLetterSchema, keyOf } from '#contracts';
import { DeadLetterRepository } from '#store';
import { BUS, openApiSchema, validated } from '#platform';

const idSchema = z.coerce.string().regex(/^(0|[1-9]\d{0,17})$/, 'expected the number of a dead letter');
const pageSchema = z.object({
  after: idSchema.default('0'),
  limit: z.coerce.number().int().min(1).max(1000).default(100),
});
const retrySchema = z.strictObject({ ids: z.array(idSchema).max(10_000).optional() }).default({});

@ApiTags('operations')
@Controller('v1/dead-letters')
export class DeadLettersController {
  constructor(
    @Inject(BUS) private readonly bus: Bus,
    private readonly deadLetters: DeadLetterRepository,
  ) {}

  @Get()
  @ApiOperation({ summary: 'What failed and why, oldest first' })
  @ApiQuery({ name: 'after', required: false, type: String, description: 'The last id of the previous page' })
  @ApiQuery({ name: 'limit', required: false, schema: openApiSchema(pageSchema.shape.limit) })
  @ApiOkResponse({ schema: openApiSchema(z.object({ dead_letters: z.array(deadLetterSchema) })) })
  async list(
    @Query(validated(pageSchema)) { after, limit }: z.output<typeof pageSchema>,
  ): Promise<{ dead_letters: DeadLetter[] }> {
    return { dead_letters: await this.deadLetters.list(after, limit) };
  }

  @Post('retry')
  @HttpCode(202)
  @ApiOperation({ summary: 'Sends the dead letters with these ids, or all, through the pipeline again' })
  @ApiBody({ schema: openApiSchema(retrySchema) })
  @ApiAcceptedResponse({ schema: openApiSchema(z.object({ retried: z.int() })) })
  async retry(
    @Body(validated(retrySchema)) { ids }: z.output<typeof retrySchema>,
  ): Promise<{ retried: number }> {
    const missing = ids ? await this.deadLetters.missing(ids) : [];
    if (missing.length > 0) throw new NotFoundException(`there is no dead letter ${missing.join(', ')}`);
    const retried = await this.deadLetters.retry(ids, ({ id, topic, key, message }) =>
      this.bus.publish(topic, [{ key: key ? keyOf(key) : id, value: message }]),
    );
    return { retried };
  }
}
