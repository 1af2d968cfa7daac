/** As zhaiyao_private.periods has them: a period lasts 2^bits seconds. */
const BITS = [8, 12, 16, 20, 24, 28];
const MOST_PERIODS = 48;
export const SHORTEST_PERIOD_MS = 1000 * 2 ** BITS[0];

/** The numbers of the shortest periods of which a few cover these times, both in milliseconds. */
export function periodsOver(first: number, last: number): number[] {
  const at = (time: number, bits: number): number => Math.floor(time / 1000 / 2 ** bits);
  const bits = BITS.find((one) => at(last, one) - at(first, one) < MOST_PERIODS) ?? BITS.at(-1)!;
  return Array.from(
    { length: at(last, bits) - at(first, bits) + 1 },
    (_, index) => (at(first, bits) + index) * 32 + bits,
  );
}
