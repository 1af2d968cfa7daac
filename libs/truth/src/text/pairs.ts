/** A text's pairs of neighbouring letters, by which two wordings of one claim are matched. */
export function pairsOf(text: string): Set<string> {
  const pairs = new Set<string>();
  for (const run of text.match(/[\p{L}\p{N}]{2,}/gu) ?? [])
    for (let end = 2; end <= run.length; end++) pairs.add(run.slice(end - 2, end));
  return pairs;
}

export const sharedPairs = (text: string, pairs: Set<string>): number =>
  [...pairsOf(text)].filter((pair) => pairs.has(pair)).length;
