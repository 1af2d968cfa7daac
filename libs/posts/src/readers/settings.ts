import { z } from 'zod';
import { parseDate } from '../dates.js';

export const FORMATS = ['jsonl', 'json', 'csv', 'text'] as const;

function isEncoding(label: string): boolean {
  try {
    return Boolean(new TextDecoder(label));
  } catch {
    return false;
  }
}

const column = (what: string): z.ZodOptional<z.ZodString> =>
  z
    .string()
    .optional()
    .meta({ value: 'name', description: `the column or JSON key that holds ${what}` });

/** The settings of every command that reads posts from a file. */
export const readerSettings = {
  source: z
    .string()
    .trim()
    .min(1)
    .max(100)
    .optional()
    .meta({ value: 'name', description: "the posts' source, which with the id is a post's key" }),
  crawledAt: z
    .string()
    .transform((text) => parseDate(text).date)
    .pipe(z.date('expected a full date, as in "2024-05-31 18:00"'))
    .optional()
    .meta({ value: 'time', description: 'when the file was crawled, for dates such as 5分钟前 and 5月31日' }),
  encoding: z
    .string()
    .refine(isEncoding, 'unknown encoding: try utf-8, gbk, big5 or utf-16le')
    .default('utf-8')
    .meta({ value: 'name', description: "the file's encoding, such as gbk or utf-16le" }),
  inputFormat: z
    .enum(FORMATS)
    .optional()
    .meta({ value: 'name', description: `${FORMATS.join(', ')}; by default, told from the file` }),
  textColumn: column('the text'),
  idColumn: column('the id'),
  dateColumn: column('the date'),
  authorColumn: column('the author, such as user.name'),
  urlColumn: column("the post's address"),
  extraColumn: z.array(z.string().trim().min(1)).optional().meta({
    value: 'name',
    repeatable: true,
    description: "a column to keep in the post's `extra`; may be repeated",
  }),
  withOriginals: z
    .union([z.boolean(), z.stringbool()], 'expected true or false')
    .optional()
    .meta({ description: 'append its original to every repost, not only to one with no comment' }),
};

export type ReaderSettings = Partial<z.output<z.ZodObject<typeof readerSettings>>>;
