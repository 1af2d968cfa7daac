import { Controller, Get, Header, Res } from '@nestjs/common';
import { ApiOkResponse, ApiOperation, ApiProduces, ApiTags } from '@nestjs/swagger';
import type { Response } from 'express';
import { Registry } from 'prom-client';
import { LANES, STAGES, type Status, statusSchema } from '#contracts';
import { type Faults, Health, Metrics, openApiSchema, within } from '#platform';
import { StageWatch } from '../stage-watch.js';
import { StatusService } from './status.service.js';

const SCRAPE_TIMEOUT_MS = 3000;

function answerProbe(response: Response, faults: Faults): void {
  if (Object.keys(faults).length === 0) response.json({ status: 'ok' });
  else response.status(503).json({ status: 'failing', faults });
}

@ApiTags('operations')
@Controller()
export class StatusController {
  constructor(
    private readonly statuses: StatusService,
    private readonly health: Health,
    private readonly stages: StageWatch,
    private readonly metrics: Metrics,
  ) {}

  @Get('v1/status')
  @ApiOperation({
    summary: 'Counts, the lag of each stage, what holds one up, replays and the health of feeds',
  })
  @ApiOkResponse({ schema: openApiSchema(statusSchema) })
  status(): Promise<Status> {
    return this.statuses.status();
  }

  @Get('healthz')
  @ApiOperation({
    summary: '503 when a consumer of this process, or all the workers of a stage, are down',
    security: [],
  })
  healthz(@Res() response: Response): void {
    answerProbe(response, this.health.ownFaults());
  }

  @Get('readyz')
  @ApiOperation({
    summary:
      'As /healthz, and 503 while starting, without the bus or the database, or while a stage is stalled',
    security: [],
  })
  async readyz(@Res() response: Response): Promise<void> {
    answerProbe(response, await this.faults());
  }

  @Get('metrics')
  @Header('content-type', Registry.PROMETHEUS_CONTENT_TYPE)
  @ApiOperation({ summary: 'Prometheus metrics' })
  @ApiProduces('text/plain')
  async scrape(): Promise<string> {
    const [faults, bus, monitorLag, ...lags] = await Promise.all([
      this.faults(),
      within(SCRAPE_TIMEOUT_MS, this.statuses.busStatus()).catch(() => undefined),
      within(SCRAPE_TIMEOUT_MS, this.statuses.monitorLag()).catch(() => undefined),
      ...LANES.map((lane) => this.statuses.lagIfKnown(lane)),
    ]);
    this.metrics.ready.set(Number(Object.keys(faults).length === 0));
    if (bus) {
      this.metrics.lost.set(bus.lost);
      this.metrics.busFaults.set(Object.keys(bus.faults).length);
    }
    if (monitorLag !== undefined) this.metrics.monitorLag.set(monitorLag);
    const stalled = this.stages.allFaults();
    for (const stage of STAGES) this.metrics.stalled.set({ stage }, Number(stage in stalled));
    this.metrics.lag.reset();
    LANES.forEach((lane, index) => {
      for (const [stage, lag] of Object.entries(lags[index] ?? {}))
        this.metrics.lag.set({ stage, lane }, lag);
    });
    return this.metrics.registry.metrics();
  }

  private async faults(): Promise<Faults> {
    return { ...this.stages.ownFaults(), ...(await this.health.allFaults()) };
  }
}
