import { type Fields, isFields } from '../fields.js';

export const plainName = (name: string): string => name.toLowerCase().replace(/[\s_-]/g, '');

export interface NamedValue {
  /** As the record spells it. */
  column: string;
  value: unknown;
}

/** A record's values, whatever the case and spacing of their names. */
export class NamedValues {
  private readonly keys = new Map<string, string>();
  private readonly nested = new Map<string, NamedValues>();

  constructor(private readonly record: Fields) {
    for (const key of Object.keys(record).reverse()) this.keys.set(plainName(key), key);
  }

  /** `name` is plain. Its dots lead into objects, unless a column is called just that. */
  get(name: string): NamedValue | undefined {
    const column = this.keys.get(name);
    if (column !== undefined) return { column, value: this.record[column] };
    const dot = name.indexOf('.');
    const outer = dot < 0 ? undefined : this.get(name.slice(0, dot));
    if (!outer || !isFields(outer.value)) return undefined;
    const values = this.nested.get(outer.column) ?? new NamedValues(outer.value);
    this.nested.set(outer.column, values);
    const inner = values.get(name.slice(dot + 1));
    return inner && { column: `${outer.column}.${inner.column}`, value: inner.value };
  }
}
