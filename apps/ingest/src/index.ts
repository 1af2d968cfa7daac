import type { App } from '#pipeline/bootstrap';
import { feedSettings } from './feeds/settings.js';

export const ingestApp: App<typeof feedSettings> = {
  name: 'ingest',
  settings: feedSettings,
  async load(settings) {
    const { IngestModule } = await import('./ingest.module.js');
    return IngestModule.register(settings);
  },
};
