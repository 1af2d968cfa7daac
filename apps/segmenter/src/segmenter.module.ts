import { type DynamicModule, Module } from '@nestjs/common';
import { openSegmenters } from '#lattice';
import { SEGMENTERS, SegmenterController } from './segmenter.controller.js';

@Module({ controllers: [SegmenterController] })
export class SegmenterModule {
  static register(settings: { pkuseg: string[] }): DynamicModule {
    return {
      module: SegmenterModule,
      providers: [{ provide: SEGMENTERS, useFactory: () => openSegmenters(settings) }],
    };
  }
}
