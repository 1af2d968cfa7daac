import type { App } from '#pipeline/bootstrap';

export const selectorApp: App = {
  name: 'selector',
  async load({ model, engine, device, selector, bert, workers }) {
    const { SelectorModule } = await import('./selector.module.js');
    // Each worker would hold a BERT of its own.
    return SelectorModule.register({
      model,
      engine,
      device,
      selector,
      bert,
      ...(selector !== 'bert' && { workers }),
    });
  },
};
