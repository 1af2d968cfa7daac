import { DateTime } from 'luxon';
import type { AlertItem, Brief, BriefStory, Citation, Language } from '#contracts';
import { inert, linkOf } from './escapes.js';
import { type Wording, WORDING } from './wording.js';

/** A post's words, and where they come from. */
export interface Line {
  text: string;
  /** Its author and time and, where it has no link, its key. */
  origin: string;
  link: { text: string; url: string } | null;
}

/** A story. */
export interface Entry {
  line: Line;
  excerpt: string | null;
  /** Its counts and tone, then the line's origin. */
  details: string;
  related: Line[];
}

/** What every format lays out. Each text is one line with no link or mention; a format escapes its own markup. */
export interface Report {
  language: Language;
  title: string;
  lead: string[];
  entries: Entry[];
}

const beijing = (time: string, format: string): string =>
  DateTime.fromISO(time, { zone: 'Asia/Shanghai' }).toFormat(format);
const joined = (...parts: (string | null | false)[]): string => parts.filter(Boolean).join(' · ');

/** It starts with one fixed word, which a robot's keyword check can be set to. */
const titleOf = (watch: string | null, subject: string): string =>
  joined('Zhaiyao', watch && inert(watch), subject);

function lineOf(label: string, post: Citation, wording: Wording): Line {
  const url = linkOf(post.url);
  return {
    text: label + inert(post.title),
    origin: joined(
      post.author && inert([...post.author].slice(0, 30).join('')),
      post.posted_at && beijing(post.posted_at, 'MM-dd HH:mm'),
      !url && inert(`${post.source}/${post.post_id}`),
    ),
    link: url ? { text: wording.post, url } : null,
  };
}

function entryOf(label: string, story: AlertItem | BriefStory, wording: Wording): Entry {
  const { posts, authors, tone, denial, reach, more } = { denial: null, reach: 0, more: [], ...story };
  const line = lineOf(label, story, wording);
  return {
    line,
    excerpt: story.excerpt && wording.excerpt(inert(story.excerpt)),
    details: joined(
      posts > 1 && wording.spread(posts, authors),
      reach > 0 && wording.reach(reach),
      tone && wording.tones[tone],
      line.origin && wording.source + line.origin,
    ),
    related: [
      ...(denial ? [lineOf(wording.reasons.denial, denial, wording)] : []),
      ...more.map((post) => lineOf('', post, wording)),
    ],
  };
}

export function alertReport(watch: string, items: AlertItem[], language: Language): Report {
  const wording = WORDING[language];
  return {
    language,
    title: titleOf(watch, wording.alerts(items.length)),
    lead: [],
    entries: items.map((item) => entryOf(wording.reasons[item.reason], item, wording)),
  };
}

export function briefReport({
  watch,
  query,
  from,
  to,
  posts,
  stories,
  truncated,
  items,
  language,
}: Brief): Report {
  const wording = WORDING[language];
  const [start, end] = [from, to].map((time) => beijing(time, 'yyyy-MM-dd HH:mm'));
  return {
    language,
    title: titleOf(watch, `${end.slice(0, 10)} ${wording.brief}`),
    lead: [
      joined(wording.period(start, end), query && wording.query(inert(query))),
      posts > 0 ? wording.totals(posts, stories, items.length) : wording.noPosts,
      ...(truncated ? [wording.truncated] : []),
    ],
    entries: items.map((story, index) =>
      entryOf(`${index + 1}. ${story.denied ? wording.reasons.denial : ''}`, story, wording),
    ),
  };
}

export function testReport(watch: string, language: Language): Report {
  const wording = WORDING[language];
  return { language, title: titleOf(watch, wording.test), lead: [wording.tested], entries: [] };
}

export const withOrigin = ({ text, origin }: Line): string => (origin ? `${text} — ${origin}` : text);
