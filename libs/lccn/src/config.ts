import { z } from 'zod';

/** A model of the first format writes freely. One of the second chooses among the lines that its selector proposes. */
export const FORMATS = { free: 1, abridging: 2 } as const;
export const ARCHITECTURES = ['lccn', 'copy-transformer', 'transformer'] as const;
const count = z.int().positive();

export const shapeSchema = z
  .object({
    /** The two Transformers are the paper's baselines: characters only, with copying and without. */
    architecture: z.enum(ARCHITECTURES),
    width: count,
    heads: count,
    feedForward: count,
    encoderLayers: count,
    decoderLayers: count,
    /** Table II's r. */
    radius: count,
    /** The most characters of a post that the model reads. */
    window: count,
    vocabularySize: count,
  })
  .refine(({ width, heads }) => width % (2 * heads) === 0, 'the width must be a multiple of twice the heads');

export const MAX_SUMMARY_LENGTH = 64;

export const searchSchema = z.object({
  beam: count,
  minLength: z.int().nonnegative(),
  maxLength: count.max(MAX_SUMMARY_LENGTH),
  /** A hypothesis whose score trails the best by more than this is dropped. */
  margin: z.number().positive(),
  /** The reward, in log probability, for what the encoder expects in the summary; 0 is the paper's search. */
  salience: z.number().nonnegative(),
  /** Without it, words compete with characters in a single beam. */
  wordBeam: z.boolean(),
  /** The rules of search/summary-rules.ts. */
  rules: z.boolean(),
  /** Only this many of the most frequent characters can be generated; any can be copied. */
  shortlist: count,
  /** The training file whose manner the summaries follow. */
  style: z.string(),
  /** For a model that abridges: the weight of its log probability of a line, beside the selector's score. */
  vote: z.number().nonnegative().optional(),
});

export const configSchema = z.object({
  format: z.literal(Object.values(FORMATS), 'this release reads model formats 1 and 2'),
  name: z.string().min(1),
  shape: shapeSchema,
  segmenters: z.array(z.string()),
  search: searchSchema,
  /** The selectors whose keywords are the only words that can be copied (Section III-E). */
  maskedBy: z.array(z.string()),
});

export type Shape = z.infer<typeof shapeSchema>;
export type SearchSettings = z.infer<typeof searchSchema>;
export type ModelConfig = z.infer<typeof configSchema>;

/** Reads `name=value` settings of the search. */
export function parseSearchSettings(assignments: string[]): Partial<SearchSettings> {
  const entries = assignments.map((assignment) => {
    const [name, value = ''] = assignment.split('=');
    return [name, /^(true|false|\d+(\.\d+)?)$/.test(value) ? (JSON.parse(value) as unknown) : value];
  });
  const parsed = searchSchema.partial().strict().safeParse(Object.fromEntries(entries));
  if (!parsed.success) throw new Error(`bad search setting: ${z.prettifyError(parsed.error)}`);
  return parsed.data;
}
