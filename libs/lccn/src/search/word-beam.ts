import type { SearchSettings } from '../config.js';
import { logAddExp } from '../marginal-likelihood.js';
import type { Emission, NextTokens, StepOutputs } from './next-tokens.js';
import { Prefix } from './prefix.js';
import type { Rules } from './summary-rules.js';

/** The last token of one segmentation. */
export interface PathStep {
  text: string;
  /** The lattice token that it was copied from, or -1. */
  copiedFrom: number;
  /** Of the whole path up to here. */
  logProbability: number;
  previous?: PathStep;
}

export interface Hypothesis {
  text: string;
  /** In characters; a finished hypothesis counts its end mark too. */
  length: number;
  /** Summed over the segmentations that were merged into it. */
  logProbability: number;
  /** The likeliest of those segmentations. */
  path?: PathStep;
  prefix: Prefix;
  /** The ids of a word's characters that have still to be fed. */
  unfed: number[];
}

interface Candidate {
  parent: Hypothesis;
  emission: Emission;
  logProbability: number;
  copiedFrom: number;
}

export const averageLogProbability = ({ logProbability, length }: Hypothesis): number =>
  logProbability / length;
const bestFirst = (a: Hypothesis, b: Hypothesis): number =>
  averageLogProbability(b) - averageLogProbability(a);

function extend({ parent, emission, logProbability, copiedFrom }: Candidate, text: string): Hypothesis {
  const pathLogProbability = (parent.path?.logProbability ?? 0) + logProbability - parent.logProbability;
  return {
    text,
    length: parent.length + emission.ids.length,
    logProbability,
    path: { text: emission.text, copiedFrom, logProbability: pathLogProbability, previous: parent.path },
    prefix: parent.prefix,
    unfed: emission.ids,
  };
}

/** Algorithm 1, line 14. */
function merge(kept: Hypothesis, other: Hypothesis): void {
  kept.logProbability = logAddExp(kept.logProbability, other.logProbability);
  if (other.path!.logProbability > kept.path!.logProbability) kept.path = other.path;
}

/** Algorithm 1 for one post. Every live hypothesis has fed the same number of characters. */
export class WordBeamSearch {
  /** B_c: fully fed, and asked for their next token. */
  ready: Hypothesis[];
  /** B_w: still feeding a copied word. */
  feeding: Hypothesis[] = [];
  private readonly finished: Hypothesis[] = [];
  /** Stands in when the rules let no hypothesis reach its end mark. */
  private lastResort?: Hypothesis;

  constructor(
    startId: number,
    private readonly nextTokens: NextTokens,
    private readonly rules: Rules,
    private readonly settings: SearchSettings,
  ) {
    this.ready = [{ text: '', length: 0, logProbability: 0, prefix: new Prefix(startId), unfed: [] }];
  }

  get isDone(): boolean {
    return this.ready.length + this.feeding.length === 0;
  }

  /** B_f, best first. */
  get results(): Hypothesis[] {
    return this.finished.length > 0 || !this.lastResort ? this.finished.sort(bestFirst) : [this.lastResort];
  }

  /** `outputs` has a row for each of `ready`, from `firstRow` on. */
  advance(outputs: StepOutputs, firstRow: number): void {
    const { beam, margin } = this.settings;
    let live = this.select(this.candidates(outputs, firstRow, margin));
    // The rules may have refused all that was within the margin.
    if (live.length + this.finished.length === 0)
      live = this.select(this.candidates(outputs, firstRow, Infinity));
    if (this.finished.length === 0) this.keepLastResort();
    if (this.finished.length >= beam) live = [];

    for (const hypothesis of live) {
      hypothesis.prefix = hypothesis.prefix.followedBy(hypothesis.unfed[0]);
      hypothesis.unfed = hypothesis.unfed.slice(1);
    }
    this.ready = live.filter(({ unfed }) => unfed.length === 0); // lines 9-13
    this.feeding = live.filter(({ unfed }) => unfed.length > 0);
  }

  /** Line 15, likeliest first. What trails the best so far by more than `margin` is not even listed. */
  private candidates(outputs: StepOutputs, firstRow: number, margin: number): Candidate[] {
    const candidates: Candidate[] = [];
    let best = this.bestElsewhere();
    this.ready.forEach((parent, row) => {
      const least = Math.exp(best - margin - parent.logProbability);
      this.nextTokens.visit(outputs, firstRow + row, least, (emission, probability, copiedFrom) => {
        const logProbability = parent.logProbability + Math.log(probability);
        const length = parent.length + emission.ids.length;
        const fits =
          emission.ids.length === 0 ? length >= this.settings.minLength : length <= this.settings.maxLength;
        if (!fits || logProbability < best - margin) return;
        candidates.push({ parent, emission, copiedFrom, logProbability });
        best = Math.max(best, logProbability);
      });
    });
    return candidates
      .filter(({ logProbability }) => logProbability >= best - margin)
      .sort((a, b) => b.logProbability - a.logProbability);
  }

  private bestElsewhere(): number {
    return Math.max(...[...this.feeding, ...this.finished].map(({ logProbability }) => logProbability));
  }

  /** Lines 18-29: moves ended hypotheses to B_f, and returns those that go on. */
  private select(candidates: Candidate[]): Hypothesis[] {
    const { beam, margin, wordBeam } = this.settings;
    const byText = new Map(this.feeding.map((hypothesis) => [hypothesis.text, hypothesis]));
    const characters: Hypothesis[] = [];
    const words = [...this.feeding];
    let best = this.bestElsewhere();
    let places = beam;

    for (const candidate of candidates) {
      const { parent, emission, logProbability } = candidate;
      if (logProbability < best - margin) break;
      const text = parent.text + emission.text;
      const same = byText.get(text);
      if (same) {
        merge(same, extend(candidate, text));
        continue;
      }
      const joinsWordBeam = wordBeam && emission.ids.length > 1;
      if (!joinsWordBeam && places === 0) continue;

      if (emission.ids.length === 0) {
        if (!this.rules.allowEnd(text)) continue;
        this.finished.push({ ...parent, logProbability, length: parent.length + 1 });
      } else {
        if (!this.rules.allow(text, emission.text.length)) continue;
        (joinsWordBeam ? words : characters).push(extend(candidate, text));
      }
      if (!joinsWordBeam) places--;
      best = Math.max(best, logProbability);
    }

    const close = words.filter(({ logProbability }) => logProbability >= best - margin);
    if (!wordBeam) return [...characters, ...close].sort(bestFirst).slice(0, beam);
    // The new words and the unfinished ones together, or no word would ever finish.
    return [...characters, ...close.sort(bestFirst).slice(0, beam)];
  }

  private keepLastResort(): void {
    const whole = this.ready.find(({ text }) => text !== '' && this.rules.allowEnd(text));
    if (whole) this.lastResort = whole;
  }
}
