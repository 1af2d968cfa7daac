import { Command } from 'commander';
import type { z } from 'zod';
import { addSettings, runProgram } from '#platform/settings';
import type { App } from './app.js';
import { type ServeSettings, serveSettings } from './settings.js';

export type { App } from './app.js';

/** The flags of a process that may run these apps. */
export function settingsOf(apps: App[]): typeof serveSettings {
  return apps.reduce((all, app) => ({ ...all, ...app.settings }), serveSettings);
}

/** Runs the named apps, or all, in this process until SIGINT or SIGTERM. */
export async function runApps(apps: App[], settings: ServeSettings, names: string[] = []): Promise<void> {
  const { serve } = await import('./serve.js');
  await serve(apps, names.length > 0 ? names : apps.map(({ name }) => name), settings);
}

/** Runs one app, with the flags and variables of `zhaiyao serve`. */
export function bootstrap<Shape extends z.ZodRawShape>(app: App<Shape>): Promise<void> {
  const program = new Command(app.name);
  const readSettings = addSettings(program, settingsOf([app]));
  return runProgram(program.action(() => runApps([app], readSettings())));
}
