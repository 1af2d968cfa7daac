// One index answers a whole search, so that a word, a name and a period narrow one another before any row is read.
export const SEARCH_INDEX = `
-- Only what every spelling of a name has in common is kept. The rows are tested afterwards.
create function zhaiyao_private.name_mark(field text, name text) returns text language sql immutable parallel safe
  return field || ':' || regexp_replace(zhaiyao_private.folded(left(name, 100)), '[^!-~\\u3400-\\u9FFF]', '', 'g');

-- A row's characters, and its names as field:name.
create function zhaiyao_private.marks(text text, summary text, title text, source text, author text, kind text, tone text, hashtags text[])
returns text[] language plpgsql immutable parallel safe as $$
declare
  names text[] := array[
    zhaiyao_private.name_mark('source', source), zhaiyao_private.name_mark('author', author), 'kind:' || kind, 'tone:' || tone];
  hashtag text;
begin
  foreach hashtag in array hashtags loop
    names := names || zhaiyao_private.name_mark('hashtag', hashtag);
  end loop;
  return array_remove(names, null) || string_to_array(text || summary || coalesce(nullif(title, summary), ''), null);
end $$;

-- The periods that hold a time, from one of 2^8 seconds to one of 2^28. search/periods.ts numbers them alike.
create function zhaiyao_private.periods(at timestamptz) returns bigint[] language plpgsql immutable parallel safe as $$
declare
  seconds bigint := floor(date_part('epoch', at));
begin
  return array[${[8, 12, 16, 20, 24, 28].map((bits) => `(seconds >> ${bits}) * 32 + ${bits}`).join(', ')}];
end $$;

set local maintenance_work_mem = '128MB';
drop index zhaiyao_private.summaries_terms;
create index summaries_search on zhaiyao_private.summaries using gin (
  terms,
  zhaiyao_private.marks(text, summary, title, source, author, kind, tone, hashtags) collate "C",
  zhaiyao_private.periods(timeline_at)
) where newest;
-- ANALYZE would work these out again for 30,000 rows, and no plan depends on them.
alter index zhaiyao_private.summaries_search alter column 2 set statistics 0, alter column 3 set statistics 0;

-- Since 005 a row's hashtags are deleted by their key.
drop index zhaiyao_private.hashtags_timeline;
`;
