import { DateTime } from 'luxon';
import type { Item } from '#contracts';

const FIELDS: (keyof Item)[] = [
  'source',
  'post_id',
  'posted_at',
  'author',
  'summary',
  'headline',
  'text',
  'hashtags',
  'keywords',
  'copies',
  'url',
  'method',
  'model_version',
  'title',
  'kind',
  'tone',
  'cut',
  'seq',
  'replay_id',
  'reposts',
  'comments',
  'likes',
  'extra',
  'story_id',
];

export const EXPORTED = [...FIELDS, 'beijing_time'];

/** `posted_at` names its zone, for programs. `beijing_time` does not, so that a spreadsheet takes it for a date. */
export function exportedRow(item: Item): unknown[] {
  const time = item.posted_at ? DateTime.fromJSDate(new Date(item.posted_at), { zone: 'UTC+8' }) : undefined;
  return [
    ...FIELDS.map((field) => (field === 'posted_at' ? time?.toISO() : item[field])),
    time?.toFormat('yyyy-MM-dd HH:mm:ss'),
  ];
}
