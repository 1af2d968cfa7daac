import { FEED_TEXTS } from './feed.js';
import { MONITOR_TEXTS } from './monitor.js';
import { SEARCH_TEXTS } from './search.js';
import { UPLOAD_TEXTS } from './upload.js';

export const TEXTS = { ...FEED_TEXTS, ...SEARCH_TEXTS, ...MONITOR_TEXTS, ...UPLOAD_TEXTS } satisfies Record<
  string,
  readonly [chinese: string, english: string]
>;

export type TextKey = keyof typeof TEXTS;
