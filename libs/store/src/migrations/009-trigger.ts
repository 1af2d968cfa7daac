/** What one post adds to each count of its story. */
const SHARES: Record<string, string> = {
  posts: '1',
  denials: 'post.denial::integer',
  ...Object.fromEntries([
    ...['reposts', 'comments', 'likes'].map((name) => [name, `coalesce(post.${name}, 0)`] as const),
    ...['news', 'opinion', 'advert', 'chatter'].map(
      (kind) => [kind, `(post.kind = '${kind}' is true)::integer`] as const,
    ),
    ...['positive', 'neutral', 'negative'].map(
      (tone) => [tone, `(post.tone = '${tone}' is true)::integer`] as const,
    ),
  ]),
};
const COUNTS = ['authors', 'telling', ...Object.keys(SHARES)];
const dayOf = (time: string): string => `floor(extract(epoch from ${time}) / 86400)::integer`;

// Joining, changing, merging and deleting all pass here, and none of them reads all the posts of a story.
export const TRIGGER = `
create function zhaiyao_private.count_in_story(post zhaiyao_private.story_posts, sign integer) returns void
language plpgsql set enable_seqscan = off as $$
declare
  tells integer := sign * (not post.minor)::integer;
  by_author integer;
  told_by_author integer;
  in_story integer;
begin
  insert into zhaiyao_private.story_authors as known (story_id, voice, posts, telling) values (post.story_id, post.voice, sign, tells)
    on conflict (story_id, voice) do update set posts = known.posts + sign, telling = known.telling + tells
    returning posts, telling into by_author, told_by_author;
  if by_author = 0 then
    delete from zhaiyao_private.story_authors where (story_id, voice) = (post.story_id, post.voice);
  end if;
  insert into zhaiyao_private.stories as story (story_id, best, first_at, last_at, ${COUNTS.join()})
    values (post.story_id, post.id, post.timeline_at, post.timeline_at, (by_author > 0)::integer - (by_author - sign > 0)::integer,
      (told_by_author > 0)::integer - (told_by_author - tells > 0)::integer,
      ${Object.values(SHARES)
        .map((share) => `sign * ${share}`)
        .join()})
    on conflict (story_id) do update
    set first_at = least(story.first_at, post.timeline_at), last_at = greatest(story.last_at, post.timeline_at),
      ${COUNTS.map((name) => `${name} = story.${name} + excluded.${name}`).join()}
    returning posts into in_story;
  perform zhaiyao_private.add_to_counter('stories', (in_story > 0)::integer - (in_story - sign > 0)::integer);
end $$;

-- Takes from a story what it still has of a post that is gone or has changed.
create function zhaiyao_private.mend_story(gone zhaiyao_private.story_posts) returns void
language plpgsql set enable_seqscan = off as $$
begin
  if gone.exemplar then
    delete from zhaiyao_private.story_keys
      where month = ${dayOf('gone.timeline_at')} >> 5 and key = any (gone.keys)
        and day = ${dayOf('gone.timeline_at')} and story_id = gone.story_id and key <> all (array(
        select unnest(keys) from zhaiyao_private.story_posts
        where story_id = gone.story_id and exemplar and ${dayOf('timeline_at')} = ${dayOf('gone.timeline_at')}));
  end if;

  delete from zhaiyao_private.stories where story_id = gone.story_id and posts = 0;
  if found then
    return;
  end if;

  -- Its copies were no exemplars as long as it was there.
  if gone.exemplar then
    update zhaiyao_private.story_posts set exemplar = true where (source, post_id) = (
      select source, post_id from zhaiyao_private.story_posts
      where story_id = gone.story_id and denial = gone.denial and not exists (
        select from zhaiyao_private.story_posts where story_id = gone.story_id and exemplar and denial = gone.denial)
      order by timeline_at limit 1);
  end if;
  update zhaiyao_private.stories set
    first_at = coalesce((select min(timeline_at) from zhaiyao_private.story_posts where story_id = gone.story_id), first_at),
    last_at = coalesce((select max(timeline_at) from zhaiyao_private.story_posts where story_id = gone.story_id), last_at),
    best = coalesce((select id from zhaiyao_private.story_posts where story_id = gone.story_id and exemplar
                     order by denial desc, id = best desc, merit desc, id limit 1), best)
  where story_id = gone.story_id;
end $$;

create function zhaiyao_private.keep_story() returns trigger language plpgsql as $$
declare
  has_moved boolean := (old.story_id, old.timeline_at, old.exemplar, old.denial, old.keys)
    is distinct from (new.story_id, new.timeline_at, new.exemplar, new.denial, new.keys);
begin
  if tg_op <> 'DELETE' then
    perform zhaiyao_private.count_in_story(new, 1);
    if new.exemplar and has_moved then
      insert into zhaiyao_private.story_keys
        select ${dayOf('new.timeline_at')} >> 5, unnest(new.keys), ${dayOf('new.timeline_at')}, new.story_id
        on conflict do nothing;
    end if;
  end if;
  if tg_op <> 'INSERT' then
    perform zhaiyao_private.count_in_story(old, -1);
    if has_moved then
      perform zhaiyao_private.mend_story(old);
    end if;
  end if;
  return null;
end $$;

create trigger keep_story after insert or update or delete on zhaiyao_private.story_posts
  for each row execute function zhaiyao_private.keep_story();
`;
