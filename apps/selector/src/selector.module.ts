import { type DynamicModule, Module } from '@nestjs/common';
import { describeModel, openSelectorPool, type SelectorPool } from '#summarize';
import { PoolRegistry } from '#pipeline';
import { MODEL_VERSION, SELECTOR_POOL, SelectorController } from './selector.controller.js';

@Module({ controllers: [SelectorController] })
export class SelectorModule {
  static register(settings: Parameters<typeof openSelectorPool>[0]): DynamicModule {
    const useFactory = async (pools: PoolRegistry): Promise<SelectorPool> => {
      const pool = await openSelectorPool({ ...settings, ...pools.reportersFor('selector') });
      pools.keep('selector', pool, { model: pool.selector, engine: settings.engine });
      return pool;
    };
    const versionOf = async ({ selector }: SelectorPool): Promise<string> =>
      (await describeModel(settings.model)).versions[selector];
    return {
      module: SelectorModule,
      providers: [
        { provide: SELECTOR_POOL, inject: [PoolRegistry], useFactory },
        { provide: MODEL_VERSION, inject: [SELECTOR_POOL], useFactory: versionOf },
      ],
    };
  }
}
