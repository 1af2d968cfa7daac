import type { DeadLetter, RetryResult } from '#contracts';
import { callServer, type ServerAddress } from './api-client.js';
import { printTable } from './table.js';

const PAGE_LETTERS = 100;
const SHOWN_CHARACTERS = 60;

function excerpt(payload: string): string {
  return payload.length > SHOWN_CHARACTERS
    ? `${payload.slice(0, SHOWN_CHARACTERS).toWellFormed()}…`
    : payload;
}

export async function listDeadLetters(
  settings: ServerAddress & { json: boolean; limit: number },
): Promise<void> {
  const letters: DeadLetter[] = [];
  for (let more = true; more && letters.length <= settings.limit;) {
    const route = `/v1/dead-letters?limit=${PAGE_LETTERS}&after=${letters.at(-1)?.id ?? 0}`;
    const { dead_letters: page } = await callServer<{ dead_letters: DeadLetter[] }>(settings, route);
    letters.push(...page);
    more = page.length === PAGE_LETTERS;
  }
  if (letters.splice(settings.limit).length > 0)
    console.error(`These are the oldest ${settings.limit}: --limit shows more.`);

  if (settings.json) console.log(JSON.stringify(letters, null, 2));
  else if (letters.length === 0) console.log('No dead letters.');
  else {
    printTable(
      ['id', 'time', 'stage', 'post', 'topic:partition:offset', 'reason', 'payload'],
      letters.map(
        ({ id, time, stage, source, post_id: postId, reason, payload, topic, partition, offset }) => [
          id,
          time,
          stage,
          postId ? `${source}/${postId}` : '',
          topic === null ? '' : `${topic}:${partition}:${offset}`,
          reason,
          excerpt(payload),
        ],
      ),
    );
  }
}

export async function retryDeadLetters(
  settings: ServerAddress & { json: boolean },
  ids: string[],
): Promise<void> {
  const answer = await callServer<RetryResult>(settings, '/v1/dead-letters/retry', ids.length ? { ids } : {});
  console.log(
    settings.json
      ? JSON.stringify(answer)
      : `Sent ${answer.retried} again. Any that fail again return to the list.`,
  );
  for (const { id, reason } of answer.failed) console.error(`Dead letter ${id} was not sent: ${reason}`);
  if (answer.failed.length > 0)
    throw new Error(
      `${answer.failed.length} could not be sent: \`zhaiyao dead-letters delete ID\` gives one up`,
    );
}

export async function deleteDeadLetters(
  settings: ServerAddress & { json: boolean; all: boolean },
  ids: string[],
): Promise<void> {
  const { all, json } = settings;
  if (all === ids.length > 0) throw new Error('give either the ids of the dead letters to delete, or --all');
  const answer = await callServer<{ deleted: number }>(
    settings,
    '/v1/dead-letters/delete',
    all ? { all } : { ids },
  );
  console.log(json ? JSON.stringify(answer) : `Deleted ${answer.deleted}.`);
}
