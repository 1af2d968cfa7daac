import { DateTime, type DurationLikeObject, FixedOffsetZone } from 'luxon';

const BEIJING = FixedOffsetZone.instance(8 * 60);
const IN_BEIJING = { zone: BEIJING, locale: 'en-US' };
const SPREADSHEET_EPOCH = DateTime.fromISO('1899-12-30', IN_BEIJING);

export const DATE_PROBLEMS = {
  unreadable: 'the date cannot be read',
  ambiguous: 'the order of day and month is ambiguous (write the year first)',
  relative: 'the date is relative or has no year, and needs crawled_at (for a file, --crawled-at)',
  zone: 'the time zone does not exist',
  range: 'the time may be a range or have a zone (write its seconds)',
  future: 'the date is in the future',
  placeholder: 'the date is what software writes when it has none',
} as const;

export type ParsedDate =
  { date: Date; approximate?: true; problem?: never } | { date: null; approximate?: never; problem: string };

const CLOCK = String.raw`(?:[\sT]*(?<half>上午|下午)?\s*(?<hour>\d{1,2})[:时点](?<minute>\d\d)分?(?::?(?<second>\d\d)(?:[.,](?<fraction>\d+))?秒?)?\s*(?<meridiem>[AP]M)?)?`;
const ZONE = String.raw`\s*(?<zone>Z|(?:UTC|GMT)|(?:UTC|GMT)?[+-]\d{1,2}(?::?\d\d)?)?`;
const MONTH_AND_DAY = String.raw`(?<month>\d{1,2})\s*[-/.月]\s*(?<day>\d{1,2})[日号]?`;
const FULL = new RegExp(
  String.raw`^(?<year>\d{4}|\d\d(?=年))\s*[-/.年]\s*${MONTH_AND_DAY}${CLOCK}${ZONE}$`,
  'i',
);
const YEARLESS = new RegExp(`^${MONTH_AND_DAY}${CLOCK}$`, 'i');
const NAMED_DAY = new RegExp(`^(?<name>今天|昨天|前天)${CLOCK}$`, 'i');
const AGO = /^(?:刚刚|(\d{1,4})\s*(秒钟?|分钟|小时|天)前?)$/;
const UNITS: Record<string, keyof DurationLikeObject> = {
  秒: 'seconds',
  分: 'minutes',
  小: 'hours',
  天: 'days',
};
/** What Weibo's pages print after the time. */
const TRAILER = /\s*(?:转赞人数|来自).*$/s;

type Fields = Partial<Record<string, string>>;

function fromFields(fields: Fields, day: { year: number; month?: number; day?: number }): DateTime {
  const afternoon = fields.half === '下午' || fields.meridiem?.toUpperCase() === 'PM';
  const hour = Number(fields.hour ?? 0);
  const offset = /([+-]\d{1,2}):?(\d\d)?$/.exec(fields.zone ?? '');
  const zone = offset ? `UTC${offset[1]}:${offset[2] ?? '00'}` : fields.zone ? 'UTC' : BEIJING;
  return DateTime.fromObject(
    {
      year: day.year,
      month: day.month ?? Number(fields.month),
      day: day.day ?? Number(fields.day),
      hour: fields.half || fields.meridiem ? (hour % 12) + (afternoon ? 12 : 0) : hour,
      minute: Number(fields.minute ?? 0),
      second: Number(fields.second ?? 0),
      millisecond: Number((fields.fraction ?? '').padEnd(3, '0').slice(0, 3)),
    },
    { zone },
  );
}

function absoluteDate(text: string): DateTime | undefined {
  if (/^\d{9,10}(?:\.\d+)?$/.test(text)) return DateTime.fromSeconds(Number(text));
  if (/^(?:\d{13}|9\d{11})$/.test(text)) return DateTime.fromMillis(Number(text));
  // A spreadsheet's count of days. Without a fraction it may be a count of likes in the wrong column.
  if (/^[34]\d{4}\.\d+$/.test(text))
    return SPREADSHEET_EPOCH.plus({ seconds: Math.round(Number(text) * 86_400) });
  if (/^(?:19|20)\d{6}(?:\d{4}|\d{6})?$/.test(text)) {
    return DateTime.fromFormat(text.padEnd(14, '0'), 'yyyyMMddHHmmss', IN_BEIJING);
  }
  const fields: Fields | undefined = FULL.exec(text)?.groups;
  if (fields) return fromFields(fields, { year: Number(fields.year?.padStart(4, '20')) });
  if (/^[a-z]{3} [a-z]{3} /i.test(text)) {
    return DateTime.fromFormat(text.slice(4), 'MMM d HH:mm:ss ZZZ yyyy', IN_BEIJING);
  }
  if (!/\d [a-z]{3} \d/i.test(text)) return undefined;
  // A Chinese feed's CST is not Chicago's.
  return DateTime.fromRFC2822(text.replace(/UTC$/, 'GMT').replace(/(:\d\d)(?: CST)?$/, '$1 +0800'));
}

/** For a spelling that depends on when it was read: its date, given that moment. */
function relativeDate(text: string): ((crawledAt: DateTime) => DateTime) | undefined {
  const ago = AGO.exec(text);
  if (ago) return (now) => (ago[1] ? now.minus({ [UNITS[ago[2][0]]]: Number(ago[1]) }) : now);
  const named = NAMED_DAY.exec(text)?.groups;
  if (named) return (now) => fromFields(named, now.minus({ days: '今昨前'.indexOf(named.name[0]) }));
  const yearless = YEARLESS.exec(text)?.groups;
  if (!yearless) return undefined;
  return (now) => {
    // Compared by day, since --crawled-at may name only the day.
    const thisYear = fromFields(yearless, { year: now.year });
    return thisYear <= now.endOf('day') ? thisYear : fromFields(yearless, { year: now.year - 1 });
  };
}

/** Turns 31/5/2024 or 5/31/2024 round. Gives undefined where both readings are dates. */
function yearFirst(text: string): string | undefined {
  const [spelled, first, second, year] = /^(\d\d?)[-/.](\d\d?)[-/.](\d{4}|\d\d)\b/.exec(text) ?? [];
  if (!spelled) return text;
  const [month, day] = [Number(first), Number(second)].sort((a, b) => a - b);
  if (year.length < 4 || (day <= 12 && day !== month)) return undefined;
  return `${year}-${month}-${day}${text.slice(spelled.length)}`;
}

const tidy = (value: string | number): string =>
  String(value).trim().slice(0, 80).normalize('NFKC').replace(TRAILER, '').replace(/\s+/g, ' ');

/** Rarer spellings, rewritten as the usual ones. A new spelling belongs here, where it changes no derived id. */
const RESPELLINGS: [RegExp, string][] = [
  [/^(?:发布于|发表于|编辑于) ?/, ''],
  [/ ?(?:星期|周)[一二三四五六日天],?/, ''],
  [/^ |,? ?\([^()]*\)$/g, ''],
  [/^([6-9]\d年)/, '19$1'],
  [/^(\d{4}\D.* \d\d?:\d\d) ?(?:[~–—至] ?\d\d?|- ?(?:1[3-9]|2[0-4])):\d\d$/, '$1'],
  [/^(\d{4}\D.*\d) CST$/, '$1'],
  [/^(\d{4}\D.*[+-]\d{4}) [A-Z]{3,4}$/, '$1'],
  // JavaScript's own spelling, and that of date(1).
  [/^[a-z]{3} ([a-z]{3}) (\d\d?) (\d{4}) /i, '$2 $1 $3 '],
  [/^([a-z]{3} [a-z]{3} \d\d? [\d:]{8}) (?:CST )?(\d{4})$/i, '$1 +0800 $2'],
  // Feeds: a weekday, which is often wrong, a month in full, an hour of one digit, no time, and zones.
  [/^[a-z]{3,9},? ?(\d\d? [a-z]{3})/i, '$1'],
  [/^(\d\d? [a-z]{3})[a-z]{1,6}( \d)/i, '$1$2'],
  [/^(\d\d? [a-z]{3} \d+) (\d:)/i, '$1 0$2'],
  [/^\d\d? [a-z]{3} \d{4}$/i, '$& 00:00'],
  [/(:\d\d) ?UT$/, '$1 GMT'],
  [/^(\d\d? [a-z]{3} .*\d) ?(?:Z|GMT|UTC)$/i, '$1 GMT'],
  [/^(\d\d? [a-z]{3} .*[+-])(\d(?::?\d\d)?)$/i, '$010$2'],
  [/^(\d\d? [a-z]{3} .*[+-]\d\d)$/i, '$&00'],
  [/^(\d\d? [a-z]{3} .*\d) ?(?:GMT|UTC)?([+-]\d\d):?(\d\d)$/i, '$1 $2$3'],
];

const respelled = (text: string): string =>
  RESPELLINGS.reduce((spelled, [rare, usual]) => spelled.replace(rare, usual), text);

function zoneProblem(text: string): string | undefined {
  const [, start, end] = /^\d{4}\D.* (\d\d?):\d\d ?- ?(\d\d?):\d\d$/.exec(text) ?? [];
  if (Number(end) >= Number(start)) return DATE_PROBLEMS.range;
  const [, sign, hours, minutes = '00'] =
    /(?::\d\d(?:[.,]\d+)?|[分秒M]) ?(?:GMT|UTC)?([+-])(\d\d?):?(\d\d)?(?: \d{4})?$/i.exec(text) ?? [];
  const exists = !sign || (Number(hours) <= (sign === '+' ? 14 : 12) && Number(minutes) < 60);
  return exists ? undefined : DATE_PROBLEMS.zone;
}

function readDate(spelled: string, crawledAt?: Date): ParsedDate {
  const text = yearFirst(spelled);
  if (text === undefined) return { date: null, problem: DATE_PROBLEMS.ambiguous };
  const relative = relativeDate(text);
  if (relative && !crawledAt) return { date: null, problem: DATE_PROBLEMS.relative };
  const time =
    relative && crawledAt ? relative(DateTime.fromJSDate(crawledAt, IN_BEIJING)) : absoluteDate(text);
  return time?.isValid && time.year >= 1900 && time.year < 3000
    ? { date: time.toJSDate(), ...(relative && { approximate: true }) }
    : { date: null, problem: DATE_PROBLEMS.unreadable };
}

/** Reads a date as Weibo, its crawlers and feeds spell it. One without a zone is Beijing time. */
export function parseDate(value: string | number, crawledAt?: Date): ParsedDate {
  const text = respelled(tidy(value));
  const problem = zoneProblem(text);
  return problem ? { date: null, problem } : readDate(text, crawledAt);
}

/** A clock may be wrong by a zone: MediaCrawler's `create_time` runs 8 hours ahead. */
const CLOCK_SLACK_MS = 24 * 3600_000;
/** The zeros of Unix, in UTC and in Beijing time. Those of spreadsheets lie before 1901. */
const ZEROS = [0, -8 * 3600_000];

/** As `parseDate`, for the time of something that has happened. */
export function parsePastDate(value: string | number, crawledAt?: Date): ParsedDate {
  const parsed = parseDate(value, crawledAt);
  const { date } = parsed;
  if (!date) return parsed;
  if (date.getTime() > Date.now() + CLOCK_SLACK_MS) return { date: null, problem: DATE_PROBLEMS.future };
  const isZero = date.getUTCFullYear() <= 1900 || ZEROS.includes(date.getTime());
  return isZero ? { date: null, problem: DATE_PROBLEMS.placeholder } : parsed;
}

/** A date's part in a derived id. Stored keys depend on this, so it must never change. */
export const dateInId = (spelling: string): string =>
  readDate(tidy(spelling)).date?.toISOString() ?? spelling;
