import { createView, replaceSummaryViews } from './views.js';

export const SUMMARY_COLUMNS = `source, post_id, author, url, posted_at, text, headline, hashtags, summary, method,
  pieces, keywords, score, model_version, summarized_at, selector, search, fingerprint,
  coalesce(title, summary) as title, kind, tone, cut, seq, replay_id, reposts, comments, likes, extra`;

const SUMMARIES = replaceSummaryViews(SUMMARY_COLUMNS, {
  seq: 'Rises, in commit order, when the row is added or its text, summary, date, author, address or reach changes.',
  replay_id: 'The replay that added this row or went back to it; null for a live post.',
  reposts: 'How often the post was reposted, where its sender said.',
  comments: 'How many comments the post has, where its sender said.',
  likes: 'How many likes the post has, where its sender said.',
  extra: "The sender's own fields.",
});

const REVISIONS = createView(
  'revisions',
  'The texts that a post had before its present one.',
  {
    source: 'With post_id, the key of the post.',
    post_id: 'The id of the post within its source.',
    text: 'The earlier text.',
    summary: 'Its summary; null until one is made.',
    accepted_at: 'When this text was first accepted.',
  },
  'table zhaiyao_private.revisions',
);

const DELETIONS = createView(
  'deletions',
  'One row for each deleted post.',
  {
    seq: 'In one order with the seq of summaries.',
    key_hash: 'The SHA-256, in hex, of the source, a line feed and the post_id.',
  },
  'table zhaiyao_private.deletions',
);

const REPLAYS = createView(
  'replays',
  'One row for each replay.',
  {
    replay_id: 'The number that its rows carry.',
    state: 'running, paused, failed, done or cancelled.',
    request: 'What was asked: the range, the model, and whether it is a trial.',
    model_version: 'The model that it ran; null until a post has been through.',
    started_at: 'When it was started.',
    total: 'Posts in its range; null until they are counted.',
    done: 'Posts that it is through with.',
    added: 'Posts that got a row by this model; null where that was not counted.',
    changed: 'Posts that had such a row already, and went back to it.',
    skipped: 'Posts for which nothing changed.',
    error: 'Why it failed.',
  },
  `select id as replay_id, state, request, coalesce(model_version, request -> 'model' ->> 'version') as model_version,
     created_at as started_at, total, done, added, changed,
     case when added is not null then greatest(0, done - unreadable - added - changed) end as skipped, error
   from zhaiyao_private.replays`,
);

export const VIEWS = [SUMMARIES, REVISIONS, DELETIONS, REPLAYS].join('\n');
