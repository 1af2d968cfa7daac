import { parseDate } from '#posts';

/** The value of a flag such as `--from`, in ISO 8601. */
export function timeOf(flag: string, text: string | undefined): string | undefined {
  if (text === undefined) return undefined;
  const { date, problem } = parseDate(text, new Date());
  if (!date) throw new Error(`${flag} ${text}: ${problem}; write it as 2025-03-01 or "2025-03-01 08:00"`);
  return date.toISOString();
}
