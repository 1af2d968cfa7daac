import { Inject, Injectable } from '@nestjs/common';
import type { Bus } from '#bus';
import { INPUT_TOPICS } from '#contracts';
import { Database } from '#store';
import { messageOf } from './log.js';
import { BUS } from './tokens.js';
import { within } from './within.js';

const PROBE_TIMEOUT_MS = 3000;

/** For each part that is not well, why. */
export type Faults = Record<string, string>;

@Injectable()
export class Health {
  private readonly parts = new Map<string, { readonly failure: Error | undefined }>();

  constructor(
    @Inject(BUS) private readonly bus: Bus,
    private readonly database: Database,
  ) {}

  watch(name: string, part: { readonly failure: Error | undefined }): void {
    this.parts.set(name, part);
  }

  /** Faults of this process, which a restart may mend. */
  ownFaults(): Faults {
    return Object.fromEntries(
      [...this.parts].flatMap(([name, { failure }]) => (failure ? [[name, messageOf(failure)]] : [])),
    );
  }

  /** Those, and the faults of its connections. */
  async allFaults(): Promise<Faults> {
    const faults = this.ownFaults();
    const probe = (name: string, answer: Promise<unknown>): Promise<unknown> =>
      within(PROBE_TIMEOUT_MS, answer).catch((error) => (faults[name] = messageOf(error)));
    await Promise.all([
      probe('database', this.database.query('select 1')),
      probe('bus', this.bus.published(INPUT_TOPICS.segmenter.live)),
    ]);
    return faults;
  }
}
