/** The best places to stop, best first: a sentence's end with its closing quotes, a clause's, a word's. */
const STOPS = [/[。！？!?…]+[”’」』）)]*|\.(?= )/g, /[；;，]|,(?!\d)| /g, /[^\w.,%]/gu];

/** How many code points of a text to read, so that the window ends at a sentence where one ends late enough. */
export function readingWindow(text: string, maxCharacters: number): number {
  const characters = [...text.slice(0, 2 * maxCharacters + 1)];
  if (characters.length <= maxCharacters) return characters.length;
  const window = characters.slice(0, maxCharacters).join('');
  for (const stop of STOPS) {
    const last = [...window.matchAll(stop)].at(-1);
    const length = last ? [...window.slice(0, last.index + last[0].length).trimEnd()].length : 0;
    if (length >= maxCharacters / 3) return length;
  }
  return maxCharacters;
}
