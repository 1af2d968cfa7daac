export type Fields = Record<string, unknown>;

export const isFields = (value: unknown): value is Fields =>
  typeof value === 'object' && value !== null && !Array.isArray(value);

/** Drops NUL and half a surrogate pair, which Postgres cannot hold. */
export const storable = (text: string): string => text.replace(/[\0\p{Surrogate}]/gu, '');
