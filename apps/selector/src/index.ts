import type { App } from '#pipeline/bootstrap';

export const selectorApp: App = {
  name: 'selector',
  async load({ model, engine, device, selector, bert }) {
    const { SelectorModule } = await import('./selector.module.js');
    return SelectorModule.register({ model, engine, device, selector, bert });
  },
};
