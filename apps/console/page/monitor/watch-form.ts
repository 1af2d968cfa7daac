import type { Channel, Watch, WatchRequest } from '../../../../libs/contracts/src/watches.js';
import { send } from '../api.js';
import { byId, element, field, fill, whileBusy } from '../dom.js';
import { failure } from '../failure.js';
import { asQuery, currentFilter } from '../filter.js';
import { currentLanguage, onLanguage } from '../language.js';
import { currentParameters, go } from '../navigation.js';

const form = byId<HTMLFormElement>('watch-form');
const panel = byId<HTMLDetailsElement>('new-watch');
const outcome = byId('watch-outcome');
let offered: string | undefined;

/** The operator's channels, as boxes to tick. */
export function offerChannels(channels: Channel[]): void {
  const names = channels.map(({ name }) => name).join();
  if (names === offered) return;
  offered = names;
  const boxes = channels.map(({ name }) =>
    element('label.switch', {}, element('input', { type: 'checkbox', name: 'channels', value: name }), name),
  );
  fill(byId('watch-channels'), ...boxes);
  byId('no-channels').hidden = channels.length > 0;
}

async function save(): Promise<void> {
  const fields = new FormData(form);
  const request: WatchRequest = {
    name: field(form, 'name').value.trim(),
    query: field(form, 'query').value.trim(),
    channels: fields.getAll('channels') as string[],
    brief: field(form, 'brief').value || null,
    language: currentLanguage(),
  };
  try {
    await send<Watch>('POST', 'v1/watches', request);
    form.reset();
    fill(outcome);
    panel.open = false;
    go(currentParameters(), { anew: true });
  } catch (error) {
    fill(outcome, failure(error));
  }
}

function watchThisSearch(): void {
  const filter = currentFilter();
  const query = asQuery(filter);
  go({ view: 'watches', ...filter }, { anew: true });
  const words = query.replace(/(^|\s)-\S+|\w+:|\b(OR|AND|NOT)\b/g, ' ').match(/[\p{L}\p{N}]+/gu) ?? [];
  field(form, 'query').value = query;
  field(form, 'name').value = [...words.slice(0, 3).join(' ')].slice(0, 40).join('').trim();
  panel.open = true;
  fill(outcome);
  field(form, 'name').focus();
}

export function setUpWatchForm(): void {
  form.onsubmit = (event) => {
    event.preventDefault();
    void whileBusy(byId('save-watch'), save);
  };
  byId('watch-this').onclick = watchThisSearch;
  onLanguage(() => fill(outcome));
}
