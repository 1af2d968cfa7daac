import { z } from 'zod';
import type { BusLogger } from '../bus.js';
import { KafkaBus } from './kafka-bus.js';
import { kafkaSettings } from './kafka-settings.js';

export function required(variable: string): string {
  const value = process.env[variable];
  if (!value) throw new Error(`${variable} is not set: run this test with \`npm run test:full\``);
  return value;
}

export const testSettings = (settings = {}) =>
  z.object(kafkaSettings).parse({
    kafkaBrokers: required('TEST_KAFKA_BROKERS'),
    kafkaPrefix: 'bus-test.',
    kafkaPartitions: 3,
    ...settings,
  });

export const testBus = (settings = {}, logger?: BusLogger, upkeep?) =>
  new KafkaBus(testSettings(settings), logger, upkeep);
