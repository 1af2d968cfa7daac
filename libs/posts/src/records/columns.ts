import type { Fields } from '../fields.js';
import type { ReaderSettings } from '../readers/settings.js';
import { COMMON_NAMES, type Layout, LAYOUTS, type Part } from './layouts.js';
import { type NamedValue, NamedValues, plainName } from './named-values.js';

type Names = Record<Part, string[]>;
const FLAGGED = ['text', 'id', 'date', 'author', 'url'] as const;
/** An object under such a name is a fault to report. Under any other, it is something else that has the name. */
const OWN_NAMES = new Set('id created_at author url headline extra source'.split(' '));

function testFor(mark: string): (values: NamedValues) => boolean {
  const [spelled, value] = mark.split('=');
  const name = plainName(spelled.replace('!', ''));
  if (value) return (values) => values.get(name)?.value === value;
  const isWanted = !mark.startsWith('!');
  return (values) => (values.get(name) !== undefined) === isWanted;
}

const TESTS = LAYOUTS.map(({ marks }) => marks.split(' ').map((choices) => choices.split('|').map(testFor)));

const layoutOf = (values: NamedValues): Layout | undefined =>
  LAYOUTS.find((_, index) => TESTS[index].every((choices) => choices.some((test) => test(values))));

/** One record, with the names that its layout and the flags give each part of a post. */
export class Match {
  constructor(
    readonly values: NamedValues,
    readonly layout: Layout | undefined,
    readonly names: Names,
  ) {}

  /** The columns that the record has for a part, best first. */
  all(part: Part): NamedValue[] {
    return this.names[part].map((name) => this.values.get(name)).filter((found) => found !== undefined);
  }

  has(part: Part): boolean {
    return this.names[part].some((name) => this.values.get(name)?.value !== undefined);
  }

  /** The best column that holds something. */
  find(part: Part): NamedValue | undefined {
    return this.all(part).find(({ column, value }) => {
      if (value == null || value === '') return false;
      if (part === 'text') return true;
      if (typeof value === 'object') return part === 'crawlerMark' || OWN_NAMES.has(column);
      // weiboSpider writes 无 for an empty value.
      return value !== '无' || this.layout?.isOurs;
    });
  }
}

/** Finds the parts of a post in a row or a JSON object. */
export class Columns {
  private readonly names = new Map<Layout | undefined, Names>();

  constructor(readonly settings: ReaderSettings = {}) {}

  match(record: Fields): Match {
    const values = new NamedValues(record);
    const layout = layoutOf(values);
    return new Match(values, layout, this.namesIn(layout));
  }

  matchHeader(cells: string[]): Match {
    return this.match(Object.fromEntries(cells.map((cell) => [cell, ''])));
  }

  /** How many parts of a post a row of cells names; 0 unless one is the text. */
  headerScore(cells: string[]): number {
    const match = this.matchHeader(cells);
    return match.has('text') ? FLAGGED.filter((part) => match.has(part)).length : 0;
  }

  noTextAmong(names: string[]): string {
    return `no ${this.settings.textColumn ?? 'text'} among the columns (${listed(names)}): name the right one with --text-column`;
  }

  /** Each flag that names a column, with the plain name. */
  flags(): { flag: string; name: string }[] {
    const named = FLAGGED.map((part) => [part, this.settings[`${part}Column`]]);
    const extras = (this.settings.extraColumn ?? []).map((column) => ['extra', column]);
    return [...named, ...extras].flatMap(([part, column]) =>
      column ? [{ flag: `--${part}-column ${column}`, name: plainName(column) }] : [],
    );
  }

  private namesIn(layout: Layout | undefined): Names {
    let names = this.names.get(layout);
    if (names) return names;
    names = {} as Names;
    for (const part of Object.keys(COMMON_NAMES) as Part[]) {
      const spelled = layout?.lacks?.includes(part)
        ? ''
        : `${layout?.names?.[part] ?? ''} ${COMMON_NAMES[part]}`;
      names[part] = [...new Set(spelled.split(' ').filter(Boolean).map(plainName))];
    }
    for (const part of FLAGGED) {
      const chosen = this.settings[`${part}Column`];
      if (chosen) names[part] = [plainName(chosen)];
    }
    this.names.set(layout, names);
    return names;
  }
}

export const listed = (names: string[]): string => names.slice(0, 30).join(', ').slice(0, 300);
