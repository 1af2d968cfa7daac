import { z } from 'zod';
import { filterSchema, optionalParameter } from '#platform';
import type { TimelinePosition } from '#store';

const CURSOR = /^(-?\d{1,14})_(\d{1,15})$/;

export const cursorOf = ({ time, seq }: TimelinePosition): string => `${time.getTime()}_${seq}`;
const cursor = z
  .string()
  .regex(CURSOR, 'expected the next_cursor of an earlier answer')
  .transform((text): TimelinePosition => ({
    time: new Date(Number(text.split('_')[0])),
    seq: text.split('_')[1],
  }));

const collapse = z.stringbool().describe('Give only the newest of the posts that have the same cleaned text');

export const searchSchema = filterSchema.extend({
  collapse: collapse.prefault('true'),
  cursor: optionalParameter(cursor, 'The next_cursor of the page before'),
  limit: z.coerce.number().int().min(1).max(500).default(50).describe('The most items in a page'),
});

export const exportSchema = filterSchema.extend({ collapse: collapse.prefault('false') });

export const eventIdSchema = optionalParameter(
  z
    .string()
    .regex(/^\d{1,15}$/, 'expected the id of an earlier event')
    .transform(Number),
  'Start after this event. The Last-Event-ID header goes before it',
);
export const streamSchema = filterSchema.extend({ after: eventIdSchema });
