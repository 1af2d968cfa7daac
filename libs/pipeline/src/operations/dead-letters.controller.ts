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
import { type Bus, BusUnavailableError } from '#bus';
import { type DeadLetter, deadLetterSchema, keyOf, type RetryResult, retryResultSchema } from '#contracts';
import { DeadLetterRepository } from '#store';
import { BUS, ClientSignal, messageOf, openApiSchema, validated } from '#platform';
import { messageToRetry } from '../letters.js';

const idSchema = z.coerce.string().regex(/^(0|[1-9]\d{0,17})$/, 'expected the number of a dead letter');
const pageSchema = z.object({
  after: idSchema.default('0'),
  limit: z.coerce.number().int().min(1).max(1000).default(100),
});
const idsSchema = z.array(idSchema).max(10_000).optional();
const retrySchema = z.strictObject({ ids: idsSchema }).default({});
const deleteSchema = z
  .strictObject({ ids: idsSchema, all: z.literal(true).optional() })
  .refine(({ ids, all }) => !ids !== !all, 'give either "ids" or "all": true');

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
    @ClientSignal() signal: AbortSignal,
  ): Promise<{ dead_letters: DeadLetter[] }> {
    return { dead_letters: await this.deadLetters.list(after, limit, signal) };
  }

  @Post('retry')
  @HttpCode(202)
  @ApiOperation({ summary: 'Sends the dead letters with these ids, or all, through the pipeline again' })
  @ApiBody({ schema: openApiSchema(retrySchema) })
  @ApiAcceptedResponse({ schema: openApiSchema(retryResultSchema) })
  async retry(@Body(validated(retrySchema)) { ids }: z.output<typeof retrySchema>): Promise<RetryResult> {
    await this.checkPresent(ids);
    const failed: RetryResult['failed'] = [];
    const retried = await this.deadLetters.retry(ids, async (letter) => {
      const { id, topic, key } = letter;
      try {
        await this.bus.publish(topic, [{ key: key ? keyOf(key) : id, value: messageToRetry(letter) }]);
        return true;
      } catch (error) {
        if (error instanceof BusUnavailableError) throw error;
        failed.push({ id, reason: messageOf(error) });
        return false;
      }
    });
    return { retried, failed };
  }

  @Post('delete')
  @HttpCode(200)
  @ApiOperation({ summary: 'Deletes the dead letters with these ids, or all, for good' })
  @ApiBody({ schema: openApiSchema(deleteSchema) })
  @ApiOkResponse({ schema: openApiSchema(z.object({ deleted: z.int() })) })
  async delete(
    @Body(validated(deleteSchema)) { ids }: z.output<typeof deleteSchema>,
  ): Promise<{ deleted: number }> {
    await this.checkPresent(ids);
    return { deleted: await this.deadLetters.delete(ids) };
  }

  private async checkPresent(ids: string[] | undefined): Promise<void> {
    const missing = ids ? await this.deadLetters.missing(ids) : [];
    if (missing.length > 0) throw new NotFoundException(`there is no dead letter ${missing.join(', ')}`);
  }
}
