// Released migrations use these, so what they give for the same arguments must never change.

type Comments = Record<string, string>;

const literal = (text: string): string => `'${text.replaceAll("'", "''")}'`;
const SUMMARY_VIEWS = ['summaries', 'summary_versions'];

/** Changes nothing, and locks the views before their table, as a reader does: the other order can deadlock. */
export const LOCK_SUMMARY_VIEWS = [...SUMMARY_VIEWS, 'copy_groups']
  .map((view) => `alter view public.${view} alter column summary drop default;`)
  .join('\n');

/**
 * Gives both views of summaries these columns, which may refer to their row as `s`. The views are replaced and
 * not dropped, so that users' grants and views stay.
 */
export function replaceSummaryViews(columns: string, comments: Comments): string {
  return SUMMARY_VIEWS.flatMap((view) => [
    `create or replace view public.${view} as
       select ${columns} from zhaiyao_private.summaries s ${view === 'summaries' ? 'where newest' : ''};`,
    ...Object.entries(comments).map(
      ([column, text]) => `comment on column public.${view}.${column} is ${literal(text)};`,
    ),
  ]).join('\n');
}

/**
 * Creates a view for every role that reads `summaries`. Where a user's own table or view has the name, ours is
 * zhaiyao_NAME, so the product itself reads none of these.
 */
export function createView(name: string, comment: string, columns: Comments, query: string): string {
  const statements = [
    `create view @view as select ${Object.keys(columns).join(', ')} from (${query}) listed`,
    `comment on view @view is ${literal(comment)}`,
    ...Object.entries(columns).map(
      ([column, text]) => `comment on column @view.${column} is ${literal(text)}`,
    ),
  ];
  return `do $view$
    declare
      named text := case when to_regclass('public.${name}') is null then 'public.${name}' else 'public.zhaiyao_${name}' end;
      reader oid;
    begin
      ${statements.map((statement) => `execute replace(${literal(statement)}, '@view', named);`).join('\n')}
      for reader in select grantee from pg_class, aclexplode(relacl)
        where oid = 'public.summaries'::regclass and privilege_type = 'SELECT' loop
        execute format('grant select on %s to %s', named, case reader when 0 then 'public' else reader::regrole::text end);
      end loop;
    end $view$;`;
}
