import type { App } from '#pipeline/bootstrap';

export const summarizerApp: App = {
  name: 'summarizer',
  async load({ model, engine, device, beam, workers, threads, batchTokens }) {
    const { SummarizerModule } = await import('./summarizer.module.js');
    return SummarizerModule.register({ model, engine, device, beam, workers, threads, batchTokens });
  },
};
