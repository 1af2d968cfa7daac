/** A spreadsheet keeps this many digits of a number, and writes zeros for the rest. */
const KEPT_DIGITS = 15;
const BASE_62 = '0123456789abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ';

/** 4987654321098760 may be a true id, or any of ten that a spreadsheet has rounded. */
export const mayBeRounded = (id: string): boolean => /^[1-9]\d{14}0+$/.test(id);

/** Weibo's `bid` is its id in base 62, with four characters for each seven digits from the right. */
function idOfBid(bid: string): string {
  const groups = bid.split(/(?=(?:.{4})+$)/);
  const numbers = groups.map((group) =>
    [...group].reduce((sum, digit) => sum * 62 + BASE_62.indexOf(digit), 0),
  );
  return numbers.map((number, index) => String(number).padStart(index ? 7 : 0, '0')).join('');
}

/** The whole id, where a spreadsheet has rounded it and a `bid` or an address that agrees with it has every digit. */
export function restoredId(id: string, copies: unknown[]): string | undefined {
  const [, first, decimals = '', exponent] = /^(\d)(?:[.,](\d+))?e\+?(\d\d)$/i.exec(id) ?? [];
  if (!first && !mayBeRounded(id)) return undefined;
  const digits = first ? (first + decimals).padEnd(Number(exponent) + 1, '0') : id;
  const unit =
    10n ** BigInt(Math.max(0, digits.length - Math.min(KEPT_DIGITS, first ? 1 + decimals.length : Infinity)));
  return copies
    .filter((copy) => typeof copy === 'string')
    .map((copy) => (/^[0-9a-z]{5,12}$/i.test(copy) ? idOfBid(copy) : /\/(\d{12,30})(?:\?|$)/.exec(copy)?.[1]))
    .find((whole) => whole && BigInt(whole) > BigInt(digits) - unit && BigInt(whole) < BigInt(digits) + unit);
}
