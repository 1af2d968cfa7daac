import { applyDecorators, Catch, type RpcExceptionFilter, UseFilters } from '@nestjs/common';
import { type CustomTransportStrategy, EventPattern, Server } from '@nestjs/microservices';
import { lastValueFrom, type Observable, throwError } from 'rxjs';
import type { Bus, ConsumeOptions, Subscription } from './bus.js';

/** Nest's own filter would replace a handler's error with "Internal server error". */
@Catch()
class KeepCauseFilter implements RpcExceptionFilter {
  catch(error: unknown): Observable<never> {
    return throwError(() => error);
  }
}

/** An `@EventPattern` whose handler receives an `IncomingMessage[]` from a `BusServer`. */
export function BatchPattern({ topic, ...options }: ConsumeOptions): MethodDecorator {
  return applyDecorators(EventPattern<string>(topic, options), UseFilters(new KeepCauseFilter()));
}

/** The Nest transport: feeds each `@BatchPattern` handler from an open bus, which it leaves open. */
export class BusServer extends Server implements CustomTransportStrategy {
  private readonly subscriptions: Subscription[] = [];

  /** `tuning` gives, by topic, the options that are known only at run time. */
  constructor(
    private readonly bus: Bus,
    private readonly tuning: Record<string, Partial<ConsumeOptions>> = {},
  ) {
    super();
  }

  /** Why a handler is not being fed, or undefined while all are. */
  get failure(): Error | undefined {
    return this.subscriptions.find(({ failure }) => failure)?.failure;
  }

  listen(done: (error?: unknown) => void): void {
    const subscribing = [...this.getHandlers()].map(async ([topic, handler]) => {
      const options = { ...(handler.extras as ConsumeOptions), topic, ...this.tuning[topic] };
      const subscription = await this.bus.consume(options, async (messages) => {
        // A handler that throws resolves to an Observable that fails: only awaiting that shows the error.
        await lastValueFrom(this.transformToObservable(handler(messages)), { defaultValue: undefined });
      });
      this.subscriptions.push(subscription);
    });
    Promise.all(subscribing).then(() => done(), done);
  }

  /** Finishes and commits the batches in hand. */
  async close(): Promise<void> {
    await Promise.all(this.subscriptions.map((subscription) => subscription.stop()));
  }

  on(): never {
    throw new Error('BusServer has no events: read its `failure`');
  }

  unwrap<T>(): T {
    return this.bus as T;
  }
}
