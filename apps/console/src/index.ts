import type { App } from '#pipeline/bootstrap';

export const consoleApp: App = {
  name: 'console',
  async load({ model, engine, device, beam, selector, bert, pkuseg, workers, token }) {
    const { ConsoleModule } = await import('./console.module.js');
    return ConsoleModule.register(
      { model, engine, device, beam, selector, bert, pkuseg, workers },
      { token },
    );
  },
};
