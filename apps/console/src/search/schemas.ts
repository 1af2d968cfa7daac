import { z } from 'zod';
import { storableText } from '#contracts';
import { parseDate } from '#posts';
import type { TimelinePosition } from '#store';
import { KINDS, TONES } from '#summarize';

const MOST_WORDS = 10;
const CURSOR = /^(-?\d{1,14})_(\d{1,15})$/;

/** A form sends its empty fields too. */
const optional = <Output>(
  schema: z.ZodType<Output, string>,
  description: string,
): z.ZodType<Output | undefined> =>
  z
    .string()
    .trim()
    .transform((text) => text || undefined)
    .pipe(schema.optional())
    .optional()
    .describe(description);

/** Some of a few names, separated by commas or in a repeated parameter. */
const someOf = (names: readonly string[], description: string): z.ZodType<string[] | undefined> =>
  z
    .union([z.string(), z.array(z.string())])
    .transform((given, context) => {
      const values = [given]
        .flat()
        .flatMap((text) => text.split(','))
        .map((value) => value.trim())
        .filter(Boolean);
      const unknown = values.find((value) => !names.includes(value));
      if (unknown)
        context.addIssue(`${JSON.stringify(unknown.slice(0, 40))} is not one of ${names.join(', ')}`);
      return values.length > 0 ? [...new Set(values)] : undefined;
    })
    .optional()
    .describe(`${description}, separated by commas: ${names.join(', ')}`);

const time = z
  .string()
  .transform((text) => parseDate(text).date)
  .pipe(z.date('expected a time such as 2024-05-31, 2024-05-31T18:00 (Beijing) or 2024-05-31T10:00Z'));
const words = storableText
  .max(200)
  .transform((text) => text.split(/\s+/))
  .refine((all) => all.length <= MOST_WORDS, `at most ${MOST_WORDS} words`);
const hashtag = storableText.max(200).transform((text) => text.replace(/^#|#$/g, ''));

export const cursorOf = ({ time, seq }: TimelinePosition): string => `${time.getTime()}_${seq}`;
const cursor = z
  .string()
  .regex(CURSOR, 'expected the next_cursor of an earlier answer')
  .transform((text): TimelinePosition => ({
    time: new Date(Number(text.split('_')[0])),
    seq: text.split('_')[1],
  }));

export const filterSchema = z.object({
  q: optional(words, 'Words, separated by spaces, that must all be in the post, its title or its summary'),
  hashtag: optional(hashtag, 'A whole hashtag, with or without its marks'),
  from: optional(time, 'Posts from this time on. Beijing time unless it has a zone'),
  to: optional(time, 'Posts before this time'),
  fingerprint: optional(storableText.max(200), 'The posts of one group of copies'),
  kind: someOf(KINDS, 'Only posts of these kinds'),
  exclude_kind: someOf(KINDS, 'All posts, those without a kind too, but for these kinds'),
  tone: someOf(TONES, 'Only posts in these tones'),
});

const collapse = z.stringbool().describe('Give only the newest of the posts that have the same cleaned text');

export const searchSchema = filterSchema.extend({
  collapse: collapse.prefault('true'),
  cursor: optional(cursor, 'The next_cursor of the page before'),
  limit: z.coerce.number().int().min(1).max(500).default(50).describe('The most items in a page'),
});

export const exportSchema = filterSchema.extend({ collapse: collapse.prefault('false') });

export const eventIdSchema = optional(
  z
    .string()
    .regex(/^\d{1,15}$/, 'expected the id of an earlier event')
    .transform(Number),
  'Start after this event. The Last-Event-ID header goes before it',
);
export const streamSchema = filterSchema.extend({ after: eventIdSchema });
