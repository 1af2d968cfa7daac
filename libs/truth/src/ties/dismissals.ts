import type { Prose } from '../text/prose.js';
import { span } from '../text/span.js';
import type { Tie } from './tie.js';

const DISMISSED = /(?<![\p{L}\p{N}])说?什么(?:[“"「][^”"」]{1,60}[”"」][、，]?){1,4}/gu;

/** 什么“……”: words that are quoted in order to be dismissed need the author's verdict, which follows them. */
export function dismissalTies(prose: Prose): Tie[] {
  return prose.find(DISMISSED).flatMap((quoted) => {
    const verdict = prose.clauses.at(prose.clauseAt(quoted.end - 1).index + 1);
    return verdict ? [{ rule: 'denial', scope: quoted, anchor: span(quoted.start, verdict.end) }] : [];
  });
}
