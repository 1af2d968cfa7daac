import type { FollowedRow } from '#store';
import { DAY_MS } from '#stories';
import type { Origin } from './batch.js';

export function originOf(
  row: Pick<FollowedRow, 'replay_id' | 'accepted_at' | 'posted_at' | 'from_file'>,
): Origin {
  if (row.replay_id !== null) return 'replay';
  if (row.accepted_at === null) return 'first-release';
  const isOld = row.posted_at
    ? Date.parse(row.accepted_at) - Date.parse(row.posted_at) > DAY_MS
    : row.from_file;
  return isOld ? 'old' : 'live';
}
