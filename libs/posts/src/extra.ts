import { type Fields, isFields, storable } from './fields.js';
import { parseJson } from './parse-json.js';
import { PostError, type Warning, warningOf } from './post-error.js';

export const MAX_EXTRA_BYTES = 4096;

function storableJson(value: unknown): unknown {
  if (typeof value === 'string') return storable(value);
  if (Array.isArray(value)) return value.map(storableJson);
  if (!isFields(value)) return value;
  return Object.fromEntries(
    Object.entries(value).map(([key, inner]) => [storable(key), storableJson(inner)]),
  );
}

/** A table's cell holds the object as JSON text. */
export function objectIn(value: unknown): Fields | undefined {
  try {
    const parsed = typeof value === 'string' ? parseJson(value) : value;
    return isFields(parsed) ? parsed : undefined;
  } catch {
    return undefined;
  }
}

export function readExtra(value: unknown, warnings: Warning[]): Fields | undefined {
  if (value == null || value === '') return undefined;
  const extra = objectIn(value);
  if (!extra) {
    warnings.push(warningOf('kept without extra, which is no JSON object', value));
    return undefined;
  }
  const bytes = Buffer.byteLength(JSON.stringify(extra));
  if (bytes > MAX_EXTRA_BYTES) {
    const [size, limit] = [bytes, MAX_EXTRA_BYTES].map((count) => count.toLocaleString('en'));
    throw new PostError(`extra is ${size} bytes as JSON, past the limit of ${limit}`);
  }
  return storableJson(extra) as Fields;
}
