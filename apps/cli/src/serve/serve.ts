import { runApps } from '#pipeline/bootstrap';
import { apps } from './settings.js';

export function serve(settings: Parameters<typeof runApps>[1], names: string[]): Promise<void> {
  return runApps(apps, settings, names);
}
