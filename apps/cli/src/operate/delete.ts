import type { DeletionRequest, DeletionResult, UndoRequest, UndoResult } from '#contracts';
import { countOf } from '#posts';
import { callServer, type ServerAddress } from './api-client.js';
import { timeOf } from './time-flag.js';

export interface DeleteOptions extends ServerAddress {
  id: string[];
  source?: string;
  author?: string;
  from?: string;
  to?: string;
  undo: boolean;
  all: boolean;
  yes: boolean;
  json: boolean;
}

function keysOf({ id, source }: DeleteOptions): Pick<DeletionRequest, 'source' | 'ids'> {
  return { source, ids: id.length > 0 ? id : undefined };
}

async function undo(options: DeleteOptions): Promise<void> {
  const { author, from, to, all, json } = options;
  const keys = keysOf(options);
  if ((author ?? from ?? to) || !(keys.source ?? keys.ids) === !all)
    throw new Error(
      "only a hash of a deleted post's key is left: give --undo either --id, --source or both, or --all",
    );
  const request: UndoRequest = all ? { all } : keys;
  const { lifted } = await callServer<UndoResult>(options, '/v1/deletions/undo', request);
  console.log(json ? JSON.stringify({ lifted }) : `${countOf(lifted, 'deleted post')} can be sent again.`);
}

async function remove(options: DeleteOptions): Promise<void> {
  const { author, yes, json } = options;
  const filter = {
    ...keysOf(options),
    author,
    from: timeOf('--from', options.from),
    to: timeOf('--to', options.to),
  };
  if (options.all) throw new Error('--all goes with --undo: to delete, give a filter');
  if (Object.values(filter).every((part) => part === undefined))
    throw new Error('say which posts to delete, with --id, --source, --author, --from or --to');
  const request: DeletionRequest = { ...filter, dry_run: !yes };
  let matched = 0;
  do {
    const { deleted, next } = await callServer<DeletionResult>(options, '/v1/deletions', request);
    matched += deleted;
    request.after = next;
  } while (request.after);

  const posts = countOf(matched, 'post');
  if (json) console.log(JSON.stringify({ matched, deleted: yes ? matched : 0 }));
  else if (matched === 0) console.log('No post matches.');
  else console.log(yes ? `Deleted ${posts}.` : `This would delete ${posts}, for good. To do so, add --yes.`);
}

export const deletePosts = (options: DeleteOptions): Promise<void> => (options.undo ? undo : remove)(options);
