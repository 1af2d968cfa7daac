import { nGrams } from './rouge.js';

export const FAULTS = ['number', 'latin', 'bracket', 'repeat', 'ending'] as const;
export type Fault = (typeof FAULTS)[number];

const PAIRED =
  /（[^（）]*）|\([^()]*\)|《[^《》]*》|〈[^〈〉]*〉|「[^「」]*」|『[^『』]*』|【[^【】]*】|\[[^[\]]*\]|“[^“”]*”|‘[^‘’]*’|"[^"]*"/;

function hasLoneBracket(text: string): boolean {
  const inner = PAIRED.exec(text);
  if (!inner) return /[（）()《》〈〉「」『』【】[\]“”‘’"]/.test(text);
  return hasLoneBracket(inner[0].slice(1, -1)) || hasLoneBracket(text.replace(PAIRED, ''));
}

/** Checks a summary against its post as received. It shares no code with the search's rules, which it is there to test. */
export function faultsOf(summary: string, post: string): Fault[] {
  const isInvented = (pattern: RegExp): boolean => {
    const known = new Set(post.match(pattern));
    return (summary.match(pattern) ?? []).some((found) => !known.has(found));
  };
  const phrases = summary
    .split(/\s/)
    .flatMap((part) => nGrams(part, 3))
    .filter((gram) => /\p{Script=Han}/u.test(gram));
  const found: Record<Fault, boolean> = {
    number: isInvented(/\p{Nd}+(?:[.．]\p{Nd}+)*/gu),
    latin: isInvented(/\p{Script=Latin}+/gu),
    bracket: hasLoneBracket(summary),
    repeat: new Set(phrases).size < phrases.length,
    ending: /[，,、：:；;]$/.test(summary),
  };
  return FAULTS.filter((fault) => found[fault]);
}

export interface Written {
  text: string;
  summary: string;
  method: string;
}

/** How many of the model's own summaries have each fault. A verbatim one is its author's. */
export function countFaults(written: Written[]): Record<Fault, number> {
  const counts = { number: 0, latin: 0, bracket: 0, repeat: 0, ending: 0 };
  for (const { text, summary } of written.filter(({ method }) => method === 'lccn')) {
    for (const fault of faultsOf(summary, text)) counts[fault]++;
  }
  return counts;
}
