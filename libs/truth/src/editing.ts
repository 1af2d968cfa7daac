import type { Line, Mark, Stretch } from './line.js';
import { OPINION_VERB, SPEECH_VERB } from './text/lexicon.js';
import type { Prose } from './text/prose.js';
import { overlap, type Span } from './text/span.js';

const REPORTS = new RegExp(`(?:${SPEECH_VERB}|${OPINION_VERB}|显示|通报|辟谣|草案|意见稿)$`);
const PAUSE = /[\s，,、：:；;。！!？?…]/;

function markBetween(prose: Prose, left: Span, right: Span, former: Mark): Mark {
  const clause = prose.clauseAt(left.end - 1);
  if (PAUSE.test(prose.text[left.end - 1]) || PAUSE.test(prose.text[right.start])) return '';
  if (clause === prose.clauseAt(right.start)) return former;
  if (REPORTS.test(prose.before(left.end, 4))) return '：';
  if (left.end < clause.end) return former;
  return /[:：]/.test(clause.stop) ? '：' : '，';
}

/** The line with a span put back. Joints that it does not touch keep their marks. */
export function withSpan(prose: Prose, line: Line, restored: Span): Line {
  const before = line.filter(({ end }) => end < restored.start);
  const after = line.filter(({ start }) => start > restored.end);
  const merged = line.slice(before.length, line.length - after.length);
  const first = merged.at(0);
  const stretch: Stretch = {
    start: Math.min(restored.start, first?.start ?? Infinity),
    end: Math.max(restored.end, merged.at(-1)?.end ?? 0),
    mark: '',
  };
  const previous = before.at(-1);
  if (previous && first?.start === stretch.start) stretch.mark = first.mark;
  else if (previous) {
    const isSameClause = prose.clauseAt(previous.end - 1) === prose.clauseAt(stretch.start);
    stretch.mark = isSameClause
      ? ''
      : markBetween(prose, previous, stretch, (first ?? after.at(0))?.mark ?? '');
  }
  if (after.length > 0 && merged.at(-1)?.end !== stretch.end)
    after[0] = { ...after[0], mark: markBetween(prose, stretch, after[0], '') };
  return [...before, stretch, ...after];
}

/** The line less a span at the edge of one of its stretches. */
export function withoutSpan(line: Line, struck: Span): Line {
  return line
    .map((stretch) => {
      if (!overlap(stretch, struck)) return stretch;
      return struck.start <= stretch.start
        ? { ...stretch, start: struck.end }
        : { ...stretch, end: struck.start };
    })
    .filter(({ start, end }) => start < end)
    .map((stretch, index) => (index === 0 ? { ...stretch, mark: '' } : stretch));
}
