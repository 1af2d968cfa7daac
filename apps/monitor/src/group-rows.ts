import type { Amendment, FollowedRow, Member, StoredIndex } from '#store';
import {
  Centroid,
  DAY_MS,
  type DocumentFrequencies,
  group,
  hash,
  newPostOf,
  retitle,
  traitsOf,
} from '#stories';

/** A revision that is this like the text before it stays in its story. */
const SAME_POST = 0.3;

/** What changes in a post that stays in its story. Nothing if it must look for another. */
function amendmentOf(
  row: FollowedRow,
  member: Member,
  frequencies: DocumentFrequencies,
): Amendment | undefined {
  const traits = traitsOf(row);
  if (Math.abs(traits.time - member.time) > DAY_MS) return undefined;
  if (hash(row.fingerprint) === member.copyHash) return { row, traits };
  const post = newPostOf(row);
  const vector = frequencies.vectorOf(post.counts);
  return new Centroid([member.vector]).cosine(vector) >= SAME_POST
    ? { row, traits, revised: { post, vector } }
    : undefined;
}

/** Brings the stories up to date with new and changed rows. */
export async function groupRows(
  rows: FollowedRow[],
  index: StoredIndex,
  frequencies: DocumentFrequencies,
): Promise<void> {
  const known = rows.filter(({ story_id }) => story_id !== null);
  const amendments = new Map<FollowedRow, Amendment>();
  const retitled = new Set<number>();
  for (const [at, member] of (await index.members(known)).entries()) {
    const amendment = amendmentOf(known[at], member, frequencies);
    if (amendment) amendments.set(known[at], amendment);
    if (!amendment || amendment.revised || amendment.traits.denial !== member.denial)
      retitled.add(member.story);
  }
  await index.amend([...amendments.values()]);
  await index.remove(known.filter((row) => !amendments.has(row)));
  await retitle([...retitled], index);

  const posts = rows.filter((row) => !amendments.has(row)).map((row) => ({ ...newPostOf(row), row }));
  await group(posts, index, frequencies);
}
