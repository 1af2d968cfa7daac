/** The share of a hint's character pairs that a text has; 0 when there is no hint. */
export function coverageOf(hint: string): (text: string) => number {
  const pairs = new Set<string>();
  for (const run of hint.match(/[\p{L}\p{N}]{2,}/gu) ?? [])
    for (let end = 2; end <= run.length; end++) pairs.add(run.slice(end - 2, end));
  return (text) => {
    let found = 0;
    for (const pair of pairs) if (text.includes(pair)) found++;
    return found / Math.max(1, pairs.size);
  };
}
