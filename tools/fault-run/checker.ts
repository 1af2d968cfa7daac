import pg from 'pg';

/** What was sent, written down by the sender. The checker shares no code with the product. */
export interface Ledger {
  /** For each post that must have one row, its text. */
  posts: Map<string, string>;
  /** The messages that cannot be stored, each of which must have one dead letter. */
  unstorable: string[];
}

export interface Outcome {
  rows: { post_id: string; text: string; summary: string }[];
  deadLetters: { payload: string }[];
}

/** Reads the public views, as any SQL user could. */
export async function readOutcome(databaseUrl: string): Promise<Outcome> {
  const client = new pg.Client(databaseUrl);
  await client.connect();
  try {
    const rows = await client.query<Outcome['rows'][0]>(
      'select post_id, text, summary from summary_versions',
    );
    const deadLetters = await client.query<Outcome['deadLetters'][0]>('select payload from dead_letters');
    return { rows: rows.rows, deadLetters: deadLetters.rows };
  } finally {
    await client.end();
  }
}

const opening = (message: string): string => JSON.stringify(message.slice(0, 80));

/** Every way in which the outcome breaks the promise; none when it is kept. */
export function findViolations(ledger: Ledger, { rows, deadLetters }: Outcome): string[] {
  const violations: string[] = [];
  const seen = new Set<string>();
  for (const { post_id: id, text, summary } of rows) {
    if (seen.has(id)) violations.push(`stored twice: ${id}`);
    else if (!ledger.posts.has(id)) violations.push(`should not be stored: ${id}`);
    else if (text !== ledger.posts.get(id)) violations.push(`wrong text: ${id}`);
    else if (!summary) violations.push(`no summary: ${id}`);
    seen.add(id);
  }
  for (const id of ledger.posts.keys()) if (!seen.has(id)) violations.push(`lost: ${id}`);

  const unmatched = ledger.unstorable.map(opening);
  for (const letter of deadLetters.map(({ payload }) => opening(payload))) {
    if (unmatched.includes(letter)) unmatched.splice(unmatched.indexOf(letter), 1);
    else violations.push(`dead letter for a good post, or a second one: ${letter}`);
  }
  return [...violations, ...unmatched.map((message) => `no dead letter: ${message}`)];
}
