import {
  BadRequestException,
  Body,
  Controller,
  Get,
  HttpCode,
  Inject,
  NotFoundException,
  Param,
  Post,
} from '@nestjs/common';
import { ApiBody, ApiOperation, ApiParam, ApiResponse, ApiTags } from '@nestjs/swagger';
import { z } from 'zod';
import type { Bus } from '#bus';
import { type Replay, type ReplayRequest, replayRequestSchema, replaySchema } from '#contracts';
import { ReplayRepository } from '#store';
import { BUS, openApiSchema, validated } from '#platform';
import { ReplaySignal } from './replay-signal.js';

const actionSchema = z.enum(['pause', 'resume', 'cancel']);
const replayId = validated(z.coerce.number().pipe(z.int32()));

function found(id: number, replay: Replay | undefined): Replay {
  if (!replay) throw new NotFoundException(`there is no replay ${id}`);
  return replay;
}

@ApiTags('replay')
@ApiResponse({ status: '2XX', schema: openApiSchema(replaySchema) })
@Controller('v1/replays')
export class ReplaysController {
  constructor(
    @Inject(BUS) private readonly bus: Bus,
    private readonly replays: ReplayRepository,
    private readonly signal: ReplaySignal,
  ) {}

  @Post()
  @HttpCode(202)
  @ApiOperation({ summary: 'Summarizes history again, or resumes the same replay if it is unfinished' })
  @ApiBody({ schema: openApiSchema(replayRequestSchema) })
  async start(@Body(validated(replayRequestSchema)) request: ReplayRequest): Promise<Replay> {
    const { kafka_topic: topic, from, to } = request;
    if (topic && !this.bus.history) {
      throw new BadRequestException(
        'this server has no Kafka: start it with KAFKA_BROKERS, or replay the stored posts',
      );
    }
    if (from && to && Date.parse(from) >= Date.parse(to))
      throw new BadRequestException('from must be before to');
    const replay = await this.replays.start(request);
    this.signal.emit('started');
    return replay;
  }

  @Get(':id')
  @ApiOperation({ summary: 'The progress of a replay' })
  async progress(@Param('id', replayId) id: number): Promise<Replay> {
    return found(id, await this.replays.find(id));
  }

  @Post(':id/:action')
  @HttpCode(200)
  @ApiOperation({ summary: 'Pauses a replay, resumes a paused or failed one, or cancels one for good' })
  @ApiParam({ name: 'action', enum: actionSchema.options })
  async control(
    @Param('id', replayId) id: number,
    @Param('action', validated(actionSchema)) action: z.output<typeof actionSchema>,
  ): Promise<Replay> {
    const replay = found(id, await this.replays[action](id));
    if (replay.state === 'running') this.signal.emit('started');
    return replay;
  }
}
