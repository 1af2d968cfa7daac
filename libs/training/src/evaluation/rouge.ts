/** ROUGE-1, ROUGE-2 and ROUGE-L, as F1 from 0 to 100. */
export type Rouge = [number, number, number];

const charactersOf = (text: string): string[] => [...text.replace(/\s/g, '')];

export function nGrams(text: string, n: number): string[] {
  const characters = charactersOf(text);
  return characters.slice(n - 1).map((_, start) => characters.slice(start, start + n).join(''));
}

const f1 = (shared: number, a: unknown[], b: unknown[]): number =>
  shared === 0 ? 0 : (200 * shared) / (a.length + b.length);

/** Counts are clipped: an n-gram matches as often as both texts have it. */
function rougeN(summary: string, reference: string, n: number): number {
  const [written, wanted] = [nGrams(summary, n), nGrams(reference, n)];
  const left = new Map<string, number>();
  for (const gram of wanted) left.set(gram, (left.get(gram) ?? 0) + 1);
  const shared = written.filter((gram) => (left.get(gram) ?? 0) > 0 && left.set(gram, left.get(gram)! - 1));
  return f1(shared.length, written, wanted);
}

function rougeL(summary: string, reference: string): number {
  const [written, wanted] = [charactersOf(summary), charactersOf(reference)];
  let previous = new Array<number>(wanted.length + 1).fill(0);
  for (const character of written) {
    const row = [0];
    wanted.forEach((other, at) =>
      row.push(character === other ? previous[at] + 1 : Math.max(row[at], previous[at + 1])),
    );
    previous = row;
  }
  return f1(previous[wanted.length], written, wanted);
}

/** Over characters, with punctuation kept and white space dropped. */
export function rouge(summary: string, reference: string): Rouge {
  return [rougeN(summary, reference, 1), rougeN(summary, reference, 2), rougeL(summary, reference)];
}

export const lead30 = (text: string): string => [...text].slice(0, 30).join('');
