import type { Prefix } from '#tensor';
import type { SearchSettings } from '../config.js';
import {
  averageScore,
  type Candidate,
  extend,
  finalScore,
  type Hypothesis,
  merge,
  scoreOf,
} from './hypothesis.js';
import type { NextTokens, StepOutputs } from './next-tokens.js';
import type { Salience } from './salience.js';
import type { Rules } from './summary-rules.js';

/** A hypothesis's best continuation seldom costs it more than this. */
const LIKELY_STEP = 3;
const bestFirst = (a: Hypothesis, b: Hypothesis): number => averageScore(b) - averageScore(a);

/** Algorithm 1 for one post. Every live hypothesis has fed the same number of characters. */
export class WordBeamSearch {
  /** B_c: fully fed, and waiting for their next token. */
  ready: Hypothesis[];
  /** B_w: still feeding a copied word. */
  feeding: Hypothesis[] = [];
  private readonly finished: Hypothesis[] = [];
  /** Stands in when the rules let no hypothesis reach its end mark. */
  private fallback?: Hypothesis;

  constructor(
    start: Prefix,
    private readonly nextTokens: NextTokens,
    private readonly rules: Rules,
    private readonly salience: Pick<Salience, 'gain'>,
    private readonly settings: SearchSettings,
  ) {
    this.ready = [
      {
        text: '',
        length: 0,
        logProbability: 0,
        reward: 0,
        path: undefined,
        prefix: start,
        unfed: [],
      },
    ];
  }

  get isDone(): boolean {
    return this.ready.length + this.feeding.length === 0;
  }

  /** B_f, best first. */
  get results(): Hypothesis[] {
    if (this.finished.length === 0 && this.fallback) return [this.fallback];
    return this.finished.sort((a, b) => finalScore(b) - finalScore(a));
  }

  /** `rows` has the row of `outputs` for each of `ready`. */
  advance(outputs: StepOutputs, rows: number[]): void {
    let live = this.select(this.candidates(outputs, rows, this.settings.margin));
    // The rules may have refused all that was within the margin.
    if (live.length + this.finished.length === 0)
      live = this.select(this.candidates(outputs, rows, Infinity));
    if (this.finished.length === 0)
      this.fallback = this.ready.find(({ text }) => text && this.rules.allowEnd(text)) ?? this.fallback;
    if (this.finished.length >= this.settings.beam) live = [];

    for (const hypothesis of live) {
      hypothesis.prefix = hypothesis.prefix.followedBy(hypothesis.unfed[0]);
      hypothesis.unfed = hypothesis.unfed.slice(1);
    }
    this.ready = live.filter(({ unfed }) => unfed.length === 0); // lines 9-13
    this.feeding = live.filter(({ unfed }) => unfed.length > 0);
  }

  /** Line 15, best first. What trails the best so far by more than `margin` is not even listed. */
  private candidates(outputs: StepOutputs, rows: number[], margin: number): Candidate[] {
    const { salience, minLength, maxLength } = this.settings;
    const candidates: Candidate[] = [];
    let best = this.bestElsewhere();
    this.ready.forEach((parent, place) => {
      const expected = Math.max(best, scoreOf(parent) - LIKELY_STEP);
      // A token's reward is seldom more than `salience`.
      const least = Math.exp(expected - margin - salience - scoreOf(parent));
      const wanted = this.rules.continuations?.(parent.text);
      this.nextTokens.visit(outputs, rows[place], { least, wanted }, (emission, probability, copiedFrom) => {
        const length = parent.length + emission.ids.length;
        if (emission.ids.length === 0 ? length < minLength : length > maxLength) return;
        const logProbability = parent.logProbability + Math.log(probability);
        const reward = parent.reward + salience * this.salience.gain(parent.text, emission.text);
        if (logProbability + reward < best - margin) return;
        candidates.push({ logProbability, reward, parent, emission, copiedFrom });
        best = Math.max(best, logProbability + reward);
      });
    });
    return candidates
      .filter((candidate) => scoreOf(candidate) >= best - margin)
      .sort((a, b) => scoreOf(b) - scoreOf(a));
  }

  /** Lines 18-29: moves ended hypotheses to B_f, and returns those that go on. */
  private select(candidates: Candidate[]): Hypothesis[] {
    const { beam, margin, wordBeam } = this.settings;
    const characters: Hypothesis[] = [];
    const words = [...this.feeding];
    let best = this.bestElsewhere();
    let places = beam;

    for (const candidate of candidates) {
      if (scoreOf(candidate) < best - margin) break;
      const { parent, emission } = candidate;
      const text = parent.text + emission.text;
      const same = this.feeding.find((word) => word.prefix === parent.prefix && word.text === text);
      if (same) {
        merge(same, extend(candidate, text));
        continue;
      }
      const isEnd = emission.ids.length === 0;
      const joinsWordBeam = wordBeam && emission.ids.length > 1;
      if (!joinsWordBeam && places === 0) continue;
      if (!(isEnd ? this.rules.allowEnd(text) : this.rules.allow(text, emission.text.length))) continue;

      (isEnd ? this.finished : joinsWordBeam ? words : characters).push(extend(candidate, text));
      if (!joinsWordBeam) places--;
      best = Math.max(best, scoreOf(candidate));
    }

    const close = words.filter((word) => scoreOf(word) >= best - margin);
    if (!wordBeam) return [...characters, ...close].sort(bestFirst).slice(0, beam);
    // The new words and the unfinished ones together, or no word would ever finish.
    return [...characters, ...close.sort(bestFirst).slice(0, beam)];
  }

  private bestElsewhere(): number {
    return Math.max(...this.feeding.map(scoreOf), ...this.finished.map(scoreOf));
  }
}
