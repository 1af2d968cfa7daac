import { anyOf } from '../text/lexicon.js';
import type { Phrase, Prose } from '../text/prose.js';
import { span } from '../text/span.js';
import { REACH, type Tie } from './tie.js';

const COUNT = '[\\d一二两三四五六七八九十几多数半]{1,4}';
const MONTH = '(?:\\d{1,2}月份?(?:\\d{1,2}日)?|[初底末])?';
/** A time other than the present, at the head of a clause. */
const OTHER_TIMES = new RegExp(
  `(?<![一-鿿\\d])(?:[而但]|早在|在)?${anyOf(`(?:此前|此?之前|过去|当年|以前|以往|上个?月|上一?[届次])(?=[，,])  [去前明]年(?!.{0,4}(?:同期|以来))${MONTH}
    ${COUNT}多?年[前后] 到\\d{4}年${MONTH} (?:19|20)\\d\\d年${MONTH}(?=[，,])`)}`,
  'g',
);
const PRESENT = /今[天日年晚早]|如今|现在|目前|近[日期]|日前|昨|刚刚|最新/;

function timeTies(prose: Prose, marker: Phrase): Tie[] {
  // A bare year is most often the year of writing, unless the post sets the present against it.
  if (/^\d{4}年/.test(marker.text) && !PRESENT.test(prose.after(marker.end, REACH))) return [];
  const { sentence } = prose.clauseAt(marker.start);
  const rest = prose.text.slice(marker.end, Math.min(sentence.end, marker.end + REACH));
  const length = rest.search(new RegExp(`${PRESENT.source}|[；;]|\\d[年月日]|$`));
  const end = length < rest.length ? prose.clauseAt(marker.end + length).start : marker.end + length;
  const anchor = span(marker.start + marker.text.search(/[^而但早在]/), marker.end);
  return [{ rule: 'time', scope: span(marker.end, end), anchor }];
}

/** A line with no date is read as news of today. */
export const otherTimeTies = (prose: Prose): Tie[] =>
  prose.find(OTHER_TIMES).flatMap((marker) => timeTies(prose, marker));
