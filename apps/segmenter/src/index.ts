import type { App } from '#pipeline/bootstrap';

export const segmenterApp: App = {
  name: 'segmenter',
  async load({ pkuseg }) {
    const { SegmenterModule } = await import('./segmenter.module.js');
    return SegmenterModule.register({ pkuseg });
  },
};
