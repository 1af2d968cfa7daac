/** SQL for the number that a story has now, which after a merge is another's. */
export const presentStory = (id: string): string =>
  `coalesce((select into_id from zhaiyao_private.story_merges where story_id = ${id}), ${id})`;

/** SQL for the story of a row of summaries. */
export const storyOfRow = (row: string): string =>
  `(select story_id from zhaiyao_private.story_posts where (source, post_id) = (${row}.source, ${row}.post_id))`;
