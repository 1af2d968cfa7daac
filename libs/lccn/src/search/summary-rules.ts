import { Literals } from './literals.js';

const OPENERS = '（(《〈「『【[“‘';
const CLOSERS = '）)》〉」』】]”’';
const BRACKET = /[（(《〈「『【[“‘）)》〉」』】\]”’"]/g;
const BAD_START = /^[\s，,、：:；;。.！!？?…—·]/;
const BAD_END = /[\s，,、：:；;—·@/-]$/;
/** Two pauses in a row, or a bracket with nothing in it. */
const STUTTER = /[\s，,、：:；;。]{2}|[（(《〈「『【[“‘][\s，,、：:；;）)》〉」』】\]”’]/;
const PLAIN = /^[\w.,]+$/;

export interface Rules {
  /** Where they are few, all the tokens that may follow a text, with '' for its end. No other is even scored. */
  continuations?(text: string): Set<string>;
  /** Whether `text` may be written, given that it was fine without its last `added` code units. */
  allow(text: string, added: number): boolean;
  allowEnd(text: string): boolean;
}

export const NO_RULES: Rules = { allow: () => true, allowEnd: () => true };

/** How many brackets and quotes are open, or undefined when one closes what is not open. */
function openBrackets(text: string): number | undefined {
  const awaited: string[] = [];
  for (const mark of text.match(BRACKET) ?? []) {
    if (mark === awaited.at(-1)) awaited.pop();
    else if (CLOSERS.includes(mark)) return undefined;
    else awaited.push(CLOSERS[OPENERS.indexOf(mark)] ?? mark);
  }
  return awaited.length;
}

/** What a reader must be able to rely on. Each rule looks at the text alone, so merged paths agree on it. */
export class SummaryRules implements Rules {
  private readonly literals: Literals;

  constructor(private readonly post: string) {
    this.literals = new Literals(post);
  }

  allow(text: string, added: number): boolean {
    if (BAD_START.test(text) || STUTTER.test(text.slice(-added - 1)) || this.repeats(text, added))
      return false;
    if (text.slice(-added).search(BRACKET) >= 0 && openBrackets(text) === undefined) return false;
    return this.literals.canContinue(text, added);
  }

  allowEnd(text: string): boolean {
    return text !== '' && !BAD_END.test(text) && openBrackets(text) === 0 && this.literals.canEnd(text);
  }

  /** Three characters again anywhere, or one or two again at once unless the post has them so. 100000 is no repeat. */
  private repeats(text: string, added: number): boolean {
    for (let end = text.length - added + 1; end <= text.length; end++) {
      const three = text.slice(Math.max(0, end - 3), end);
      if (text.indexOf(three) < end - 3 && !PLAIN.test(three)) return true;
      if (three === text[end - 1].repeat(3) && !this.post.includes(three)) return true;
      for (const size of [1, 2]) {
        if (end < 2 * size || text[end - 1] !== text[end - 1 - size]) continue;
        const doubled = text.slice(end - 2 * size, end);
        if (doubled[0] === doubled[size] && !this.post.includes(doubled)) return true;
      }
    }
    return false;
  }
}
