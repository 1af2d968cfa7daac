import type { z } from 'zod';
import { keyOf } from './messages.js';
import { rowSchema } from './summaries.js';

export const SUMMARIES_TOPIC = 'summaries';
export const SUMMARY_SCHEMA = 'zhaiyao.summary/1';

/** The columns are named, so that the view can change without changing what consumers were promised. */
const summaryMessageSchema = rowSchema.pick({
  source: true,
  post_id: true,
  seq: true,
  author: true,
  url: true,
  posted_at: true,
  text: true,
  headline: true,
  hashtags: true,
  title: true,
  summary: true,
  method: true,
  pieces: true,
  keywords: true,
  kind: true,
  tone: true,
  cut: true,
  score: true,
  fingerprint: true,
  reposts: true,
  comments: true,
  likes: true,
  extra: true,
  model_version: true,
  selector: true,
  search: true,
  replay_id: true,
  summarized_at: true,
});
export type SummaryMessage = z.infer<typeof summaryMessageSchema>;

const FIELDS = summaryMessageSchema.keyof().options;

export function encodeSummary(row: SummaryMessage): { key: string; value: string } {
  const fields = Object.fromEntries(FIELDS.map((name) => [name, row[name]]));
  return {
    key: keyOf({ source: row.source, id: row.post_id }),
    value: JSON.stringify({ schema: SUMMARY_SCHEMA, ...fields }),
  };
}
