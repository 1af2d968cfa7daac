type Comments = Record<string, string>;

const SUMMARY_COLUMNS: Comments = {
  source: 'Where the post came from. With post_id, the key of a post.',
  post_id: 'The id of the post within its source.',
  author: 'The author, where the post named one.',
  url: 'The address of the post, where it had one.',
  posted_at: 'When the post was written; null where it had no readable date.',
  text: 'The post as received, less NUL and halves of surrogate pairs.',
  headline: 'The leading 【headline】 of the post, which the model does not see.',
  hashtags: 'The hashtags of the post, without their marks.',
  summary: 'The summary; empty where method is skipped.',
  method: 'lccn (the model), verbatim (the post is as short as a summary) or skipped (too little Chinese).',
  pieces:
    'The summary as {text, copied, start} items. A copied piece starts at offset start of text, in code points from 0.',
  keywords: 'The keywords that the selector chose, best first.',
  score: 'Log probability of the summary per character; null unless method is lccn.',
  model_version: 'The name of the model and a hash of its files.',
  summarized_at: 'When this row was stored.',
  selector: 'The keyword selector that made this row: bert, encoder, tfidf or none.',
  search: 'The beam search settings that made this row.',
  fingerprint: 'A hash of the cleaned text, which reposts and copies share.',
};

const COPY_GROUP_COLUMNS: Comments = {
  fingerprint: 'A hash of the cleaned text. Join summaries on it for the posts of the group.',
  copies: 'How many posts have this cleaned text.',
  summary: 'The summary of the latest post of the group.',
  first_posted_at: 'The earliest date in the group.',
  last_posted_at: 'The latest date in the group.',
};

const DEAD_LETTER_COLUMNS: Comments = {
  id: 'The number to give to zhaiyao dead-letters retry.',
  stage: 'The stage that gave up: segmenter, selector or summarizer.',
  reason: 'Why it gave up.',
  payload:
    'The post as JSON or, where none could be read, the message. Unreadable bytes and NUL show as U+FFFD.',
  time: 'When it last failed.',
  source: 'The source of the post, where it could be read.',
  post_id: 'The id of the post, where it could be read.',
};

function view(name: string, comment: string, columns: Comments, query: string): string {
  return [
    `create view public.${name} as select ${Object.keys(columns).join(', ')} from ${query};`,
    `comment on view public.${name} is '${comment}';`,
    ...Object.entries(columns).map(
      ([column, text]) => `comment on column public.${name}.${column} is '${text}';`,
    ),
  ].join('\n');
}

export const VIEWS = [
  view(
    'summaries',
    'The newest summary of each post.',
    SUMMARY_COLUMNS,
    'zhaiyao_private.summaries where newest',
  ),
  view(
    'summary_versions',
    'One row per post and model version.',
    SUMMARY_COLUMNS,
    'zhaiyao_private.summaries',
  ),
  view(
    'dead_letters',
    'Messages that could not be summarized.',
    DEAD_LETTER_COLUMNS,
    'zhaiyao_private.dead_letters',
  ),
  view(
    'copy_groups',
    'One row per cleaned text: a post with its reposts and copies.',
    COPY_GROUP_COLUMNS,
    `(select fingerprint, count(*) as copies,
        (array_agg(summary order by timeline_at desc, seq desc))[1] as summary,
        min(posted_at) as first_posted_at, max(posted_at) as last_posted_at
      from zhaiyao_private.summaries where newest group by fingerprint) groups`,
  ),
].join('\n');
