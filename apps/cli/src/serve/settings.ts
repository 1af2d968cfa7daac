import { consoleApp } from '#apps/console';
import { ingestApp } from '#apps/ingest';
import { segmenterApp } from '#apps/segmenter';
import { selectorApp } from '#apps/selector';
import { summarizerApp } from '#apps/summarizer';
import { type App, settingsOf } from '#pipeline/bootstrap';

export { APP_NAMES as APPS } from '#pipeline/bootstrap';
export const apps: App[] = [ingestApp, segmenterApp, selectorApp, summarizerApp, consoleApp];
export const serveSettings = settingsOf(apps);
