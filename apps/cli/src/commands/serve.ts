import type { Command } from 'commander';
import { consoleApp } from '#apps/console';
import { ingestApp } from '#apps/ingest';
import { monitorApp } from '#apps/monitor';
import { segmenterApp } from '#apps/segmenter';
import { selectorApp } from '#apps/selector';
import { summarizerApp } from '#apps/summarizer';
import { type App, runApps, settingsOf } from '#pipeline/bootstrap';
import { defineCommand } from '#platform/settings';

const APPS: App[] = [ingestApp, segmenterApp, selectorApp, summarizerApp, monitorApp, consoleApp];

export function addServeCommand(program: Command): void {
  defineCommand(program, {
    usage: 'serve [app...]',
    description: `run all apps, or those named: ${APPS.map(({ name }) => name).join(', ')}`,
    settings: settingsOf(APPS),
    run: (settings, names) => runApps(APPS, settings, names),
  });
}
