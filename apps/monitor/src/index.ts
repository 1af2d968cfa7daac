import type { App } from '#pipeline/bootstrap';

export const monitorApp: App = {
  name: 'monitor',
  async load() {
    const { MonitorModule } = await import('./monitor.module.js');
    return MonitorModule.register();
  },
};
