import { PGlite } from '@electric-sql/pglite';
import { afterAll, beforeAll, describe, expect, it, vi } from 'vitest';
import { BusUnavailableError, type IncomingMessage } from '../bus.js';
import { eventually, numbered, numbersOf, testBusContract, upTo } from '../bus-contract.fixture.js';
import { EmbeddedBus } from './embedded-bus.js';
import { EmbeddedLog1700000000000 } from './log-migration.js';

const database = new PGlite();
const query = async (sql: string, parameters?: unknown[]) => (await database.query(sql, parameters)).rows;

beforeAll(() => new EmbeddedLog1700000000000().up({ query } as never));
afterAll(() => database.close());

describe('the bus contract', () => testBusContract((logger) => new EmbeddedBus(query, { logger })));

describe('the embedded log', () => {
  it('refuses new posts while its pipeline is full, and still lets the inner stages drain it', async () => {
    const bus = new EmbeddedBus(query, { pipelines: [['in', 'mid'], ['other']], capacity: 10 });
    await bus.open(['in', 'mid', 'other']);
    await bus.publish('in', numbered(10));
    await bus.consume({ group: 'g', topic: 'in', maxBatch: 4 }, (messages) =>
      bus.publish('mid', numbered(messages.length)),
    );
    await eventually(async () => expect(await bus.lag('g', 'in')).toBe(0));
    await expect(bus.publish('in', numbered(1))).rejects.toThrow(BusUnavailableError);
    await bus.publish('other', numbered(1));
    await bus.consume({ group: 'g', topic: 'mid', maxBatch: 4 }, async () => {});
    await eventually(() => bus.publish('in', numbered(1)));
    await bus.close();
  });

  it('passes a lone message on with one statement, and deletes it afterwards', async () => {
    const counted = vi.fn(query);
    const bus = new EmbeddedBus(counted);
    await bus.open(['lone']);
    const statementsAtDelivery: number[] = [];
    await bus.consume({ group: 'g', topic: 'lone', maxBatch: 4 }, async () => {
      statementsAtDelivery.push(counted.mock.calls.length);
    });
    counted.mockClear();
    await bus.publish('lone', numbered(1));
    await eventually(async () =>
      expect(await query("select 1 from zhaiyao_log.messages where topic = 'lone'")).toEqual([]),
    );
    expect(statementsAtDelivery).toEqual([1]);
    await bus.close();
  });

  it('shows a failure while it cannot read, and goes on when it can', async () => {
    const writer = new EmbeddedBus(query);
    await writer.open(['flaky']);
    await writer.publish('flaky', numbered(3));
    let down = false;
    const bus = new EmbeddedBus((sql, parameters) =>
      down ? Promise.reject(new Error('disk')) : query(sql, parameters),
    );
    await bus.open(['flaky']);
    down = true;
    const received: IncomingMessage[] = [];
    const subscription = await bus.consume({ group: 'g', topic: 'flaky', maxBatch: 4 }, async (messages) => {
      received.push(...messages);
    });
    await expect(bus.publish('flaky', numbered(1))).rejects.toThrow(BusUnavailableError);
    await eventually(() => expect(subscription.failure?.message).toBe('disk'));
    down = false;
    await eventually(() => expect(numbersOf(received)).toEqual(upTo(3)));
    expect(subscription.failure).toBeUndefined();
    await expect(bus.consume({ group: 'h', topic: 'flaky', maxBatch: 1 }, async () => {})).rejects.toThrow(
      'already has',
    );
    await bus.close();
  });
});
