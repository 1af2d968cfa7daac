import type { Line, Mark } from '#truth';
import type { Parts } from '../pair-files.js';

export function lineOf(parts: Parts): Line {
  return parts.flatMap((part, place) => {
    const before = parts[place - 1];
    const mark = typeof before === 'string' ? before : '';
    return typeof part === 'string' ? [] : [{ start: part[0], end: part[1], mark }];
  });
}

/** The fewest stretches of the text that make the summary, or nothing if it is no abridgement of it. */
export function align(summary: string, text: string): Line | undefined {
  const [wanted, characters] = [[...summary], [...text]];
  const known = new Map<number, Line | undefined>();

  function rest(done: number, from: number): Line | undefined {
    if (done === wanted.length) return [];
    const key = done * (characters.length + 1) + from;
    if (known.has(key)) return known.get(key);
    let best: Line | undefined;
    const marks: Mark[] = done > 0 && /[，：]/.test(wanted[done]) ? ['', wanted[done] as Mark] : [''];
    for (const mark of marks) {
      const first = done + mark.length;
      for (let start = from; start < characters.length; start++) {
        for (let end = start; end < characters.length && characters[end] === wanted[first + end - start];) {
          const after = rest(first + ++end - start, end);
          if (after && after.length + 1 < (best?.length ?? Infinity)) best = [{ start, end, mark }, ...after];
        }
      }
    }
    known.set(key, best);
    return best;
  }
  return rest(0, 0);
}
