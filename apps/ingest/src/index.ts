import type { App } from '#pipeline/bootstrap';
import { ingestSettings } from './settings.js';

export const ingestApp: App<typeof ingestSettings> = {
  name: 'ingest',
  settings: ingestSettings,
  async load(settings) {
    const { IngestModule } = await import('./ingest.module.js');
    return IngestModule.register(settings);
  },
};
