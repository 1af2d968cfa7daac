import type { App } from '#pipeline/bootstrap';
import { channelSettings } from './channels/settings.js';

export const monitorApp: App<typeof channelSettings> = {
  name: 'monitor',
  settings: channelSettings,
  async load(settings) {
    const { MonitorModule } = await import('./monitor.module.js');
    return MonitorModule.register(settings);
  },
};
