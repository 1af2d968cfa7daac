import type { DynamicModule, Type } from '@nestjs/common';
import type { z } from 'zod';
import type { ServeSettings } from './settings.js';

export const APP_NAMES = ['ingest', 'segmenter', 'selector', 'summarizer', 'monitor', 'console'] as const;

/** An app as its own `main.ts` and `zhaiyao serve` both start it. */
export interface App<Shape extends z.ZodRawShape = z.ZodRawShape> {
  name: (typeof APP_NAMES)[number];
  /** Its own flags, beside those of every app. */
  settings?: Shape;
  /** Imports its root module, so that `--help` and the other apps' processes need not. */
  load(settings: ServeSettings & z.output<z.ZodObject<Shape>>): Promise<DynamicModule | Type>;
}
