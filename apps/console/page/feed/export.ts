import { address, respond } from '../api.js';
import { byId, element, fill, whileBusy } from '../dom.js';
import { failure } from '../failure.js';
import { currentFilter } from '../filter.js';
import { onLanguage } from '../language.js';

/** The browser saves the file, which may be larger than a page can hold, but only the page can say why it failed. */
async function download(): Promise<void> {
  const filter = currentFilter();
  const href = address('v1/summaries/export', filter);
  const trial = new AbortController();
  try {
    await respond(href, { signal: trial.signal }, filter.query);
    trial.abort();
    element('a', { href, download: '' }).click();
  } catch (error) {
    fill(byId('export-failure'), failure(error));
  }
}

export function setUpExport(): void {
  const clear = (): void => fill(byId('export-failure'));
  byId('export').onclick = () => {
    clear();
    void whileBusy(byId('export'), download);
  };
  addEventListener('popstate', clear);
  onLanguage(clear);
}
