import 'reflect-metadata';
import { randomUUID } from 'node:crypto';
import { setTimeout as sleep } from 'node:timers/promises';
import { Controller, Module } from '@nestjs/common';
import { NestFactory } from '@nestjs/core';
import { afterEach, beforeEach, expect, it, vi } from 'vitest';
import type { Bus, IncomingMessage } from './bus.js';
import { BatchPattern, BusServer } from './bus-server.js';

export const numbered = (count: number, from = 0) =>
  Array.from({ length: count }, (_, index) => ({
    key: `key-${(from + index) % 7}`,
    value: String(from + index),
  }));
export const numbersOf = (messages: IncomingMessage[]) => messages.map(({ value }) => Number(String(value)));
export const ascending = (numbers: number[]) => numbers.toSorted((a, b) => a - b);
export const upTo = (count: number) => [...Array(count).keys()];
export const eventually = (check: () => unknown) => vi.waitFor(check, { timeout: 40_000, interval: 50 });

export function gate() {
  let open!: () => void;
  const opened = new Promise<void>((resolve) => (open = resolve));
  return { open, opened };
}

/** Longer than either bus holds a commit back. */
const COMMIT_TIME_MS = 700;

/** What every bus must do. Each call of `createBus` gives another client of the same storage. */
export function testBusContract(createBus: (logger: { warn(fields: unknown): void }) => Bus) {
  let bus: Bus;
  let topic: string;
  let received: IncomingMessage[];
  const logger = { warn: vi.fn() };
  const options = (more = {}) => ({ group: topic, topic, maxBatch: 50, ...more });
  const collect = async (messages: IncomingMessage[]) => void received.push(...messages);
  const lagBecomes = (lag: number) => eventually(async () => expect(await bus.lag(topic, topic)).toBe(lag));

  async function reopen() {
    await bus?.close();
    bus = createBus(logger);
    await bus.open([topic]);
  }

  beforeEach(async () => {
    topic = randomUUID();
    received = [];
    logger.warn.mockClear();
    await reopen();
  });
  afterEach(() => bus.close());

  it('delivers what came before and after it subscribed, in bounded batches and in order for each key', async () => {
    await bus.publish(topic, numbered(300));
    expect([await bus.published(topic), await bus.lag(topic, topic)]).toEqual([300, 300]);
    const sizes: number[] = [];
    await bus.consume(options(), (messages) => (sizes.push(messages.length), collect(messages)));
    await bus.publish(topic, numbered(1, 300));
    await lagBecomes(0);
    expect(ascending(numbersOf(received))).toEqual(upTo(301));
    expect(Math.max(...sizes)).toBe(50);
    const ofOneKey = numbersOf(received.filter(({ key }) => key === 'key-3'));
    expect(ofOneKey).toEqual(upTo(301).filter((number) => number % 7 === 3));
    expect(await bus.published(topic)).toBe(301);
  });

  it('keeps any bytes, and a request of many megabytes, across a restart', async () => {
    const values = [Buffer.from([0, 255, 0xed, 0xa0]), Buffer.alloc(0), Buffer.from('摘要😀\\x')];
    const large = Array.from({ length: 60 }, (_, index) => Buffer.alloc(100_000, index));
    await bus.publish(
      topic,
      [...values, ...large].map((value) => ({ key: '键\0', value })),
    );
    await bus.publish(topic, []);
    await reopen();
    await bus.consume(options(), collect);
    await lagBecomes(0);
    expect(received.slice(0, 3).map(({ value }) => value)).toEqual(values);
    expect(received.slice(3).map(({ value }, index) => value!.equals(large[index]))).toEqual(
      large.map(() => true),
    );
    expect(received[0]).toMatchObject({ topic, key: '键\0' });
    expect(Math.abs(received[0].timestamp.getTime() - Date.now())).toBeLessThan(120_000);
  });

  it('repeats a batch whose handler throws, whatever the error', async () => {
    const errors = [new SyntaxError('first'), new TypeError('second')];
    await bus.publish(topic, numbered(10));
    const subscription = await bus.consume(options(), async (messages) => {
      if (errors.length > 0) throw errors.shift();
      await collect(messages);
    });
    await lagBecomes(0);
    expect(ascending(numbersOf(received))).toEqual(upTo(10));
    expect(subscription.failure).toBeUndefined();
  });

  it('commits nothing past a batch that is still being handled', async () => {
    const first = gate();
    await bus.publish(
      topic,
      numbered(30).map(({ value }) => ({ key: 'same', value })),
    );
    await bus.consume(options({ maxBatch: 10, concurrency: 2 }), async (messages) => {
      if (numbersOf(messages).includes(0)) await first.opened;
      await collect(messages);
    });
    await eventually(() => expect(received).toHaveLength(20));
    await sleep(COMMIT_TIME_MS);
    expect(await bus.lag(topic, topic)).toBe(30);
    first.open();
    await lagBecomes(0);
  });

  it('finishes and commits the batch in hand when it stops, and leaves the rest', async () => {
    const [started, finish] = [gate(), gate()];
    await bus.publish(topic, numbered(40));
    const subscription = await bus.consume(options({ maxBatch: 10 }), async (messages) => {
      started.open();
      await finish.opened;
      await collect(messages);
    });
    await started.opened;
    const stopping = subscription.stop();
    finish.open();
    await stopping;
    await reopen();
    expect([received.length, await bus.lag(topic, topic), await bus.published(topic)]).toEqual([10, 30, 40]);
    await bus.consume(options(), collect);
    await lagBecomes(0);
    expect(ascending(numbersOf(received))).toEqual(upTo(40));
  });

  it('leaves a batch that keeps failing to the next consumer', async () => {
    await bus.publish(topic, numbered(5));
    await bus.consume(options(), () => Promise.reject(new Error('the database is down')));
    await eventually(() => expect(logger.warn).toHaveBeenCalled());
    await reopen();
    await bus.consume(options(), collect);
    await lagBecomes(0);
    expect(ascending(numbersOf(received))).toEqual(upTo(5));
  });

  it('feeds a Nest handler, and commits only once that handler stops throwing', async () => {
    const faults = [new Error('the database is down')];
    class Stage {
      async handle(messages: IncomingMessage[]) {
        if (faults.length > 0) throw faults.shift();
        await collect(messages);
      }
    }
    class App {}
    BatchPattern(options())(
      Stage.prototype,
      'handle',
      Object.getOwnPropertyDescriptor(Stage.prototype, 'handle')!,
    );
    Controller()(Stage);
    Module({ controllers: [Stage] })(App);
    const app = await NestFactory.createMicroservice(App, { strategy: new BusServer(bus), logger: false });
    await app.listen();
    await bus.publish(topic, numbered(5));
    await lagBecomes(0);
    await app.close();
    expect(ascending(numbersOf(received))).toEqual(upTo(5));
    expect(logger.warn.mock.calls[0][0].err.message).toBe('the database is down');
  });
}
