import type { Excerpt } from '#posts';
import { checkColons } from './checks/colons.js';
import { checkEnding, checkOpening } from './checks/edges.js';
import { checkBrackets, checkFusion, checkPunctuation } from './checks/form.js';
import { checkJoints } from './checks/joints.js';
import { promotedObject } from './checks/subjects.js';
import { type Breach, type Check, Draft } from './draft.js';
import { withoutSpan, withSpan } from './editing.js';
import { clausesAround, clausesIn, cutsOf, firstLetters, merit, runsOf } from './fallback.js';
import { frameAmong, type Verdict, verdictsOn } from './frames.js';
import { type Line, lineLength, type WholePost } from './line.js';
import { type Risks, risksOf } from './risks.js';
import { fold } from './text/folding.js';
import { Prose } from './text/prose.js';
import { Measures, quantitiesOf } from './text/quantities.js';
import { span } from './text/span.js';
import { conditionTies } from './ties/conditions.js';
import { denialTies } from './ties/denials.js';
import { dismissalTies } from './ties/dismissals.js';
import { claimsOf, hearsayTies } from './ties/hearsay.js';
import { hedgeTies } from './ties/hedges.js';
import { literalTies } from './ties/literals.js';
import { negationTies } from './ties/negations.js';
import { numberTies } from './ties/numbers.js';
import { type Rebuttal, rebuttalsOf } from './ties/rebuttals.js';
import { roleTies } from './ties/roles.js';
import { secondLookTies } from './ties/second-looks.js';
import { shareTies } from './ties/shares.js';
import { speakerTies } from './ties/speakers.js';
import { Ties } from './ties/tie.js';
import { otherTimeTies } from './ties/times.js';

type Holds = (rule: string) => boolean;

const ALL: Holds = () => true;
/** The rules that are held when no line can keep them all: first style goes, then all but the gravest. */
const RETREATS: Holds[] = [
  (rule) => !/^(?:opening|hanging)$/.test(rule),
  (rule) => /^(?:punctuation|bracket|fusion|literal|number|negation|denial|hearsay|hedge)$/.test(rule),
  (rule) => /^(?:punctuation|bracket|fusion|literal|number|negation)$/.test(rule),
];
/** How many lines one mending may try. */
const MOST_TRIES = 24;

/** Holds the lines of one passage to what the whole post says. */
export class Guards {
  private readonly prose: Prose;
  private readonly verdicts: Verdict[];
  private readonly rebuttals: Rebuttal[];
  private readonly ties: Ties;
  private readonly checks: Check[];

  constructor(post: WholePost, passage: number) {
    const { text, tagged } = post.passages[passage];
    const prose = (this.prose = new Prose(text, tagged));
    const quantities = quantitiesOf(prose);
    const measures = new Measures(quantities);
    const claims = claimsOf(prose);
    this.verdicts = verdictsOn(post, passage);
    this.rebuttals = rebuttalsOf(prose, claims);
    this.ties = new Ties([
      ...literalTies(prose),
      ...negationTies(prose),
      ...denialTies(prose, this.rebuttals),
      ...secondLookTies(prose, this.rebuttals),
      ...dismissalTies(prose),
      ...hearsayTies(prose, claims),
      ...speakerTies(prose),
      ...hedgeTies(prose),
      ...conditionTies(prose),
      ...numberTies(prose, quantities),
      ...shareTies(prose, measures),
      ...roleTies(prose),
      ...otherTimeTies(prose),
    ]);

    this.checks = [
      checkBrackets,
      checkFusion,
      (draft) => checkJoints(draft, measures),
      checkColons,
      promotedObject,
      checkOpening,
      checkEnding,
    ];
  }

  /** The rule that the line breaks. */
  breach(line: Line): string | undefined {
    return this.examine(line, ALL)?.rule;
  }

  /** What is doubtful in a line that breaks no rule. */
  risks(line: Line): Risks {
    return risksOf(new Draft(this.prose, line));
  }

  /** The line if it is sound, or else with what it lost put back, if that fits together with its frame. */
  mend(line: Line, maxLength: number): Line | undefined {
    return this.mendUnder(ALL, line, maxLength);
  }

  /** Lines with no joint that say what this one does, or a part of it. They may still need mending. */
  plainerLines(line: Line, maxLength: number): Line[] {
    return clausesAround(this.prose, line)
      .filter(({ start, end }) => start < end && end - start <= maxLength)
      .map((piece) => [{ ...piece, mark: '' }]);
  }

  /** Words from outside the passage's body that must be printed with the line. */
  frameFor(line: Line): Excerpt | undefined {
    if (this.verdicts.length === 0) return undefined;
    const draft = new Draft(this.prose, line);
    return frameAmong(this.verdicts, draft.text, {
      hasRebuttal: this.rebuttals.length > 0,
      isRebutted: this.rebuttals.some(({ claim }) => draft.touches(claim)),
    });
  }

  /**
   * Lines of whole clauses from [start, end), the best first; mending may reach outside it. There is always one if
   * the range has a letter. Only where no line can keep every rule does it break some, the least grave first.
   */
  soundClauses(start: number, end: number, maxLength: number): Line[] {
    const clauses = clausesIn(this.prose, span(start, end));
    if (clauses.length === 0) return [];
    const sources = [runsOf(clauses, maxLength), cutsOf(this.prose, clauses, maxLength)];
    for (const holds of [ALL, ...RETREATS]) {
      for (const pieces of sources) {
        const mended = pieces.map((piece) => this.mendUnder(holds, [{ ...piece, mark: '' }], maxLength));
        const lines = new Map(
          mended.filter((line) => !!line).map((line) => [new Draft(this.prose, line).text, line]),
        );
        if (lines.size > 0)
          return [...lines.values()].sort(
            (a, b) => merit(this.prose, b, start) - merit(this.prose, a, start),
          );
      }
    }
    return [firstLetters(clauses[0], maxLength)];
  }

  private examine(line: Line, holds: Holds): Breach | undefined {
    if (line.length === 0) return { rule: 'punctuation' };
    const draft = new Draft(this.prose, line, fold(this.frameFor(line)?.text ?? ''));
    const first = checkPunctuation(draft) ?? this.ties.breach(draft, holds);
    if (first) return first;
    for (const check of this.checks) {
      const breach = check(draft);
      if (breach && holds(breach.rule)) return breach;
    }
    return undefined;
  }

  /** Depth first, so that the best repair of each breach is tried before a shorter one. */
  private mendUnder(holds: Holds, line: Line, maxLength: number): Line | undefined {
    const pending = [line];
    for (let tries = 0; tries < MOST_TRIES && pending.length > 0; tries++) {
      const next = pending.pop()!;
      const breach = this.examine(next, holds);
      if (!breach) {
        const frame = this.frameFor(next);
        if (lineLength(next) + (frame ? frame.offsets.length + 1 : 0) <= maxLength) return next;
        continue;
      }
      const draft = new Draft(this.prose, next);
      const repairs = (breach.restore ?? [])
        .filter((piece) => !draft.keeps(piece))
        .map((piece) => withSpan(this.prose, next, piece));
      if (breach.strike) repairs.push(withoutSpan(next, breach.strike));
      pending.push(...repairs.filter((repair) => lineLength(repair) <= maxLength).reverse());
    }
    return undefined;
  }
}
