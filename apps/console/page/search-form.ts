import { button, byId, element, field, fill } from './dom.js';
import { changeFilter, currentFilter, type Filter, isSearch, NOISE, setFilter } from './filter.js';
import { beijingTime, onLanguage, text } from './language.js';
import type { TextKey } from './texts/index.js';

const form = byId<HTMLFormElement>('search');
const noiseSwitch = byId<HTMLInputElement>('no-noise');

/** The parts of a search that have no field of their own. */
const CHIPS = {
  q: 'wordsChip',
  hashtag: 'hashtagChip',
  fingerprint: 'group',
  story_id: 'storyChip',
  kind: 'kindChip',
  exclude_kind: 'excludedChip',
  tone: 'toneChip',
} satisfies Partial<Record<keyof Filter, TextKey>>;

/** An address may give a time with a zone, or a day alone; the field takes neither. */
function fieldTime(time = ''): string {
  if (/T.*(?:Z|[+-]\d\d:\d\d)$/.test(time) && Date.parse(time)) return beijingTime(time);
  return time.length === 10 ? `${time}T00:00` : time;
}

function showChips(): void {
  const filter = currentFilter();
  const chips = Object.entries(CHIPS).map(([name, key]) => {
    const value = filter[name as keyof Filter];
    if (!value || (name === 'exclude_kind' && value === NOISE)) return null;
    const remove = (): void => changeFilter({ [name]: undefined });
    return button('.chip', remove, text(key, value), element('span', { ariaLabel: text('remove') }, ' ×'));
  });
  fill(byId('chips'), ...chips);
}

export function showSearch(): void {
  const filter = currentFilter();
  noiseSwitch.checked = NOISE.split(',').every((kind) => filter.exclude_kind?.includes(kind));
  field(form, 'query').value = filter.query ?? '';
  for (const name of ['from', 'to'] as const) field(form, name).value = fieldTime(filter[name]);
  byId('clear').classList.toggle('idle', !isSearch(filter));
  showChips();
}

export function setUpSearch(): void {
  form.onsubmit = (event) => {
    event.preventDefault();
    changeFilter(
      Object.fromEntries(['query', 'from', 'to'].map((name) => [name, field(form, name).value.trim()])),
    );
  };
  noiseSwitch.onchange = () => changeFilter({ exclude_kind: noiseSwitch.checked ? NOISE : undefined });
  byId('clear').onclick = () => setFilter({ exclude_kind: noiseSwitch.checked ? NOISE : undefined });
  onLanguage(showChips);
}
