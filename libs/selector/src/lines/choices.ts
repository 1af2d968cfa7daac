import { type Line, MARKS, type Stretch } from '#truth';

export const MAX_LINE_LENGTH = 40;
/** Among the starts, the choice to end the line. */
export const STOP = -1;

const LENGTHS = 12;
const DISTANCES = 8;
/** The first of each group of columns in which a character scores itself. */
const STOP_BY_LENGTH = 0;
const START_BY_LENGTH = STOP_BY_LENGTH + LENGTHS;
const END_BY_LENGTH = START_BY_LENGTH + LENGTHS;
const START_BY_GAP = END_BY_LENGTH + LENGTHS;
const END_BY_SPAN = START_BY_GAP + DISTANCES;
const MARK_AFTER = END_BY_SPAN + DISTANCES;
const MARK_BEFORE = MARK_AFTER + MARKS.length;
export const OWN_COLUMNS = MARK_BEFORE + MARKS.length;

const distanceClass = (distance: number): number => Math.min(DISTANCES - 1, 32 - Math.clz32(distance));
/** A pause at a stretch's edge is the mark that joins it, so that a line can be chosen in only one way. */
const PAUSE = /[\s，,：:。]/;
const MARK_OPTIONS = [...MARKS.keys()];
const BEFORE_THE_LINE: Stretch = { start: -1, end: 0, mark: '' };

/** A softmax over `options`. Each one's logit is the sum of as many of `cells`, which are places in the table. */
export interface Choice {
  options: number[];
  cells: number[];
  logProbabilities: number[];
}

/**
 * A line is chosen stretch by stretch: where the next starts or that none does, its mark, and where it ends. The network
 * scores them all at once, in a table with a row for each character: its own columns, and then three for each row.
 */
export class Choices {
  private readonly columns: number;
  private readonly starts: number[] = [];
  private readonly ends: number[] = [];
  /** The lines of a search share most of their choices. */
  private readonly known = new Map<number, Choice>();

  /** A `stretching` above 1 makes a line seem shorter than it is, so that longer ones are chosen. */
  constructor(
    private readonly table: Float32Array,
    private readonly rows: number,
    text: string,
    edges: Uint8Array,
    private readonly stretching = 1,
  ) {
    this.columns = OWN_COLUMNS + 3 * rows;
    [...text].forEach((character, at) => {
      if (PAUSE.test(character)) return;
      if (edges[at]) this.starts.push(at);
      if (edges[at + 1]) this.ends.push(at + 1);
    });
  }

  /** After `last`, in a line of this length. */
  start(last: Stretch = BEFORE_THE_LINE, length: number): Choice {
    const key = ((last.start + 1) * this.rows + last.end) * LENGTHS + this.lengthClass(length);
    if (this.known.has(key)) return this.known.get(key)!;
    const [options, cells]: number[][] = [[], []];
    const [afterEnd, afterStart] = [this.pairs(last.end, 0), this.pairs(last.start + 1, 1)];
    const lengthClass = this.lengthClass(length);
    if (length > 0) {
      options.push(STOP);
      const [own, startMark] = [last.end * this.columns, 0];
      cells.push(afterEnd, afterStart, own + STOP_BY_LENGTH + lengthClass, startMark + lengthClass);
    }
    for (const start of this.starts) {
      if (start < last.end) continue;
      const own = (start + 1) * this.columns;
      options.push(start);
      cells.push(afterEnd + start + 1, afterStart + start + 1);
      cells.push(own + START_BY_LENGTH + lengthClass, own + START_BY_GAP + distanceClass(start - last.end));
    }
    return this.known.set(key, this.choice(options, cells)).get(key)!;
  }

  /** The options are places in `MARKS`. */
  mark(last: Stretch, start: number): Choice {
    const [after, before] = [last.end * this.columns + MARK_AFTER, (start + 1) * this.columns + MARK_BEFORE];
    const cells: number[] = [];
    for (const mark of MARK_OPTIONS) cells.push(after + mark, before + mark);
    return this.choice(MARK_OPTIONS, cells);
  }

  /** For a stretch that starts once the line has this length. */
  end(start: number, length: number): Choice {
    const key = -1 - (length * this.rows + start);
    if (this.known.has(key)) return this.known.get(key)!;
    const [options, cells]: number[][] = [[], []];
    const fromStart = this.pairs(start + 1, 2);
    for (const end of this.ends) {
      if (end <= start || length + end - start > MAX_LINE_LENGTH * this.stretching) continue;
      const own = end * this.columns;
      options.push(end);
      cells.push(fromStart + end, own + END_BY_LENGTH + this.lengthClass(length + end - start));
      cells.push(own + END_BY_SPAN + distanceClass(end - start - 1));
    }
    return this.known.set(key, this.choice(options, cells)).get(key)!;
  }

  /** The choices that make a line, each with the place of the option taken, or -1 where it is not among them. */
  path(line: Line): [Choice, number][] {
    const taken = (choice: Choice, option: number): [Choice, number] => [
      choice,
      choice.options.indexOf(option),
    ];
    const path: [Choice, number][] = [];
    let length = 0;
    line.forEach(({ start, end, mark }, stretch) => {
      path.push(taken(this.start(line[stretch - 1], length), start));
      if (stretch > 0) path.push(taken(this.mark(line[stretch - 1], start), MARKS.indexOf(mark)));
      path.push(taken(this.end(start, length + mark.length), end));
      length += mark.length + end - start;
    });
    return [...path, taken(this.start(line.at(-1), length), STOP)];
  }

  private lengthClass(length: number): number {
    return Math.min(LENGTHS - 1, Math.ceil(length / this.stretching / 3));
  }

  /** Where a row's scores with every other row begin, in one of the three groups. */
  private pairs(row: number, group: number): number {
    return row * this.columns + OWN_COLUMNS + group * this.rows;
  }

  private choice(options: number[], cells: number[]): Choice {
    const terms = cells.length / options.length;
    const logProbabilities: number[] = [];
    let [largest, sum] = [-Infinity, 0];
    for (let first = 0; first < cells.length; first += terms) {
      let logit = 0;
      for (let term = first; term < first + terms; term++) logit += this.table[cells[term]];
      logProbabilities.push(logit);
      largest = Math.max(largest, logit);
    }
    for (const logit of logProbabilities) sum += Math.exp(logit - largest);
    const total = largest + Math.log(sum);
    for (let option = 0; option < options.length; option++) logProbabilities[option] -= total;
    return { options, cells, logProbabilities };
  }
}

/** The one way in which `Choices` makes this text: pauses at the cuts become marks, and stretches that touch are one. */
export function canonical(line: Line, characters: string[]): Line {
  const stretches: Line = [];
  let pause = '';
  for (let { start, end, mark } of line) {
    for (pause += mark; start < end && PAUSE.test(characters[start]);) pause += characters[start++];
    let after = '';
    while (end > start && PAUSE.test(characters[end - 1])) after += characters[--end];
    if (start === end) continue;
    const last = stretches.at(-1);
    mark = !last || !pause ? '' : /[：:]/.test(pause) ? '：' : '，';
    const between = last && characters.slice(last.end, start).join('');
    if (last && (between === mark || between === pause)) last.end = end;
    else stretches.push({ start, end, mark });
    pause = after;
  }
  return stretches;
}
