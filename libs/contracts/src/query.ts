// The page takes its types from here, so this file imports nothing that needs Node.
import { z } from 'zod';

/** What a 400 holds besides its message, when a query cannot be read. */
export const queryFaultSchema = z.object({
  code: z.enum([
    'empty',
    'too_long',
    'too_many_terms',
    'too_deep',
    'bad_character',
    'unclosed_quote',
    'unclosed_bracket',
    'unopened_bracket',
    'missing_term',
    'missing_value',
    'unknown_field',
    'unknown_kind',
    'unknown_tone',
  ]),
  position: z.int().describe('Where the fault starts, in code points from 0'),
  length: z.int(),
});
export type QueryFault = z.infer<typeof queryFaultSchema>;
