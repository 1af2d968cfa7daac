import type { TaggedWord } from '#lattice';
import { fold } from './folding.js';
import { type Span, span } from './span.js';

export interface Phrase extends Span {
  text: string;
}

export interface Word extends Phrase {
  /** jieba's part of speech. */
  tag: string;
}

export interface Clause extends Phrase {
  index: number;
  /** The punctuation after it. */
  stop: string;
  /** Shared by the clauses of one sentence. */
  sentence: Span;
  /** Kept by `subjectOf` once it is asked for. */
  subject?: Word[];
}

/** A space parts clauses only after a long run of ideographs: after a short one it ends a name or a tag. */
const STOP =
  /(?:[。；;！!？?…|｜丨]|，(?<!\d，(?=\d{3}(?![\d年])))|——|[,:：](?<!\d.(?=\d))|\.(?<=[一-鿿].)(?!\w)| (?<=[一-鿿]{6} )(?<!@\S{1,20} )(?=[一-鿿])(?!的))[，。；;！!？?…\s]{0,20}/g;
const FULL_STOP = /[。！!？?.]/;
/** jieba cuts 快递员 in two. */
const AGENT_SUFFIX = /^[一-鿿]{2}[员者队]$/;
const NO_WORD: Word = { start: 0, end: 0, text: '', tag: 'x' };

/** A passage as words, clauses and sentences. */
export class Prose {
  readonly text: string;
  readonly clauses: Clause[] = [];
  private readonly words: Word[] = [];
  private readonly wordIndex: number[] = [];
  private readonly clauseIndex: number[] = [];

  constructor(text: string, tagged: TaggedWord[] = []) {
    this.text = fold(text);
    for (const [length, tag] of tagged) this.addWord(length, tag);
    while (this.wordIndex.length < this.text.length) this.addWord(1, 'x');
    for (const stop of this.find(STOP)) this.addClause(stop);
    if (this.clauseIndex.length < this.text.length || this.clauses.length === 0)
      this.addClause(this.phrase(this.text.length, this.text.length));
  }

  phrase(start: number, end: number): Phrase {
    return { start, end, text: this.text.slice(start, end) };
  }

  /** The matches of a global pattern. */
  find(pattern: RegExp): Phrase[] {
    const found: Phrase[] = [];
    pattern.lastIndex = 0;
    for (let match; (match = pattern.exec(this.text));) {
      found.push({ start: match.index, end: pattern.lastIndex, text: match[0] });
    }
    return found;
  }

  before(position: number, reach: number): string {
    return this.text.slice(Math.max(0, position - reach), position);
  }

  after(position: number, reach: number): string {
    return this.text.slice(position, position + reach);
  }

  wordAt(position: number): Word {
    return this.words[this.wordIndex[position]] ?? NO_WORD;
  }

  /** The words that overlap the range. */
  wordsIn(start: number, end: number): Word[] {
    return start < end ? this.words.slice(this.wordIndex[start], this.wordIndex[end - 1] + 1) : [];
  }

  /** Punctuation belongs to the clause that it ends. */
  clauseAt(position: number): Clause {
    return this.clauses[this.clauseIndex[Math.max(0, position)] ?? this.clauses.length - 1];
  }

  private addWord(length: number, tag: string): void {
    const previous = this.words.at(-1);
    let start = this.wordIndex.length;
    const end = Math.min(start + length, this.text.length);
    if (
      length === 1 &&
      previous &&
      previous.text.length === 2 &&
      /^[nvx]/.test(previous.tag) &&
      AGENT_SUFFIX.test(this.text.slice(previous.start, end))
    ) {
      [start, tag] = [previous.start, 'n'];
      this.words.pop();
      this.wordIndex.length = start;
    }
    for (let position = start; position < end; position++) this.wordIndex.push(this.words.length);
    this.words.push({ start, end, text: this.text.slice(start, end), tag });
  }

  private addClause(stop: Phrase): void {
    const [start, end, index] = [this.clauseIndex.length, stop.start, this.clauses.length];
    const previous = this.clauses.at(-1);
    const sentence = previous && !FULL_STOP.test(previous.stop) ? previous.sentence : span(start, end);
    sentence.end = end;
    for (let position = start; position < stop.end; position++) this.clauseIndex.push(index);
    this.clauses.push({ start, end, text: this.text.slice(start, end), index, stop: stop.text, sentence });
  }
}
