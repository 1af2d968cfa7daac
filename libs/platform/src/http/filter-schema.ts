import { z } from 'zod';
import { rowSchema, storableText } from '#contracts';
import { parseDate } from '#posts';
import { parseQuery } from '#store';

const MOST_WORDS = 10;
const KINDS = rowSchema.shape.kind.unwrap().options;
const TONES = rowSchema.shape.tone.unwrap().options;

/** A form sends its empty fields too. */
export const optionalParameter = <Output>(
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

export const storyIdSchema = z
  .string()
  .refine((text) => /^[1-9]\d*$/.test(text) && Number(text) < 2 ** 31, 'expected the number of a story')
  .transform(Number);

/** The parameters that choose posts, on every route that reads them. */
export const filterSchema = z.object({
  q: optionalParameter(
    words,
    'Words, separated by spaces, that must all be in the post, its title or its summary',
  ),
  query: z
    .string()
    .transform((text) => (text.trim() ? parseQuery(text) : undefined))
    .optional()
    .describe('Words, OR, -word, "a phrase", brackets, #tag#, author:, source:, kind: and tone:'),
  hashtag: optionalParameter(hashtag, 'A whole hashtag, with or without its marks'),
  from: optionalParameter(time, 'Posts from this time on. Beijing time unless it has a zone'),
  to: optionalParameter(time, 'Posts before this time'),
  fingerprint: optionalParameter(storableText.max(200), 'The posts of one group of copies'),
  story_id: optionalParameter(storyIdSchema, 'The posts of one story'),
  kind: someOf(KINDS, 'Only posts of these kinds'),
  exclude_kind: someOf(KINDS, 'All posts, those without a kind too, but for these kinds'),
  tone: someOf(TONES, 'Only posts in these tones'),
});
