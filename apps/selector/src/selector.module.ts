import { type DynamicModule, Module } from '@nestjs/common';
import { openSelectorPool, type SelectorPool } from '#summarize';
import { PoolRegistry } from '#pipeline';
import { SELECTOR_POOL, SelectorController } from './selector.controller.js';

@Module({ controllers: [SelectorController] })
export class SelectorModule {
  static register(settings: Parameters<typeof openSelectorPool>[0]): DynamicModule {
    const useFactory = async (pools: PoolRegistry): Promise<SelectorPool> => {
      const pool = await openSelectorPool({ ...settings, ...pools.reportersFor('selector') });
      pools.keep('selector', pool, { model: pool.selector, engine: settings.engine });
      return pool;
    };
    return {
      module: SelectorModule,
      providers: [{ provide: SELECTOR_POOL, inject: [PoolRegistry], useFactory }],
    };
  }
}
