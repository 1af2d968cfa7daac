import type { PostKey } from '#contracts';
import type { Read } from '../cancellable.js';
import { all, inRange, opaque, rowTests } from './conditions.js';
import type { Filter, Search, TimelinePosition } from './filter.js';
import { Parameters } from './parameters.js';
import { SHORTEST_PERIOD_MS } from './periods.js';
import { hasIndexedSource, indexedSource, orderedSource, type Stretch } from './sources.js';

const LIMITS = {
  /** A search that has not filled its page after so many rows of the timeline turns to the search index. */
  walked: 2000,
  /** A stretch of time for which the index offers more rows is too long. */
  candidates: 1000,
  /** It gives up after so many rows, which only an exclusion, a phrase or a flood of copies makes it read. */
  read: 10_000,
};
type Limits = typeof LIMITS;

export interface Hit extends PostKey {
  position: TimelinePosition;
}

export interface Hits {
  hits: Hit[];
  /** Where it gave up, with too few hits and older rows unread. */
  stoppedAt?: TimelinePosition;
}

interface Step {
  rows: number;
  /** The oldest of them. */
  last: [time: string, seq: number] | null;
  hits: [time: string, seq: number, source: string, id: string, fingerprint: string][] | null;
}

const positionOf = ([time, seq]: [string, number, ...unknown[]]): TimelinePosition => ({
  time: new Date(time),
  seq: String(seq),
});

/** The times of the oldest and the newest row of the filter's period, in milliseconds; 0 if it has none. */
export async function timesOf(filter: Filter, read: Read): Promise<[number, number]> {
  const parameters = new Parameters();
  const [{ first, last }] = await read<[Record<string, Date | null>]>(
    `select min(timeline_at) as first, max(timeline_at) as last from zhaiyao_private.summaries s
     where ${all(['newest', ...inRange(filter, 's', parameters)])}`,
    parameters.values,
  );
  return [Number(first), Number(last)];
}

/** Only a copy that matches too can stand for a post. */
function hasNoLaterCopy(filter: Filter, parameters: Parameters): string {
  const tests = opaque([...inRange(filter, 'later', parameters), ...rowTests(filter, 'later', parameters)]);
  return `(select true from zhaiyao_private.summaries later
    where later.newest and later.fingerprint = s.fingerprint
      and (later.timeline_at, later.seq) > (s.timeline_at, s.seq) and ${all(tests)}
    order by later.timeline_at, later.seq limit 1) is null`;
}

/**
 * Finds the newest matching posts with work that does not depend on the size of the table. It walks the timeline,
 * which soon fills a page with a common word. Then it asks the index for one stretch of time after another.
 */
class Finder {
  private readonly hits = new Map<unknown, Hit>();
  /** Every row from here on has been looked at. */
  private position?: TimelinePosition;
  private rowsRead = 0;
  private isAtEnd = false;
  /** From this time on, the index has too many candidates. */
  private crowdedFrom = -Infinity;
  /** How long a stretch may be, going by the candidates of the last one. */
  private longest = Infinity;

  constructor(
    private readonly search: Search,
    private readonly read: Read,
    private readonly limits: Limits,
  ) {
    this.position = search.cursor;
  }

  async run(): Promise<Hits> {
    const { limit } = this.search;
    const isIndexed = hasIndexedSource(this.search);
    let times: [number, number] | undefined;
    while (!this.isAtEnd && this.hits.size < limit) {
      if (this.rowsRead >= this.limits.read + limit)
        return { hits: [...this.hits.values()], stoppedAt: this.position };
      if (isIndexed && this.rowsRead >= this.limits.walked)
        await this.lookUp((times ??= await timesOf(this.search, this.read)));
      else await this.walk(Math.min(this.limits.walked, Math.max(2 * limit, 4 * this.rowsRead)));
    }
    return { hits: [...this.hits.values()].slice(0, limit) };
  }

  private async walk(rows: number): Promise<void> {
    const parameters = new Parameters();
    const source = orderedSource({ ...this.search, cursor: this.position }, parameters);
    const step = await this.step(
      `select ${source.time} as time, ${source.seq} as seq, ${this.columns(parameters)} ${source.rows}
       order by 1 desc, 2 desc limit ${rows}`,
      parameters,
    );
    this.take(step, step.last ? positionOf(step.last) : undefined, step.rows < rows);
  }

  /** Takes a stretch that should hold the missing hits, going by those so far. One that is crowded is halved. */
  private async lookUp([oldest, newest]: [number, number]): Promise<void> {
    const { limit, from, to, cursor } = this.search;
    const upTo = this.position!.time.getTime();
    if (upTo - this.crowdedFrom <= SHORTEST_PERIOD_MS) {
      this.crowdedFrom = -Infinity;
      return this.walk(this.limits.walked);
    }
    const covered = Math.max(SHORTEST_PERIOD_MS, Number(cursor?.time ?? newest) - upTo);
    const wanted = covered * Math.max(1, (1.5 * (limit - this.hits.size)) / this.hits.size);
    const length = Math.min(wanted, this.longest, (upTo - this.crowdedFrom) / 2);
    const start = Math.floor(Math.max(oldest, upTo - length));

    const parameters = new Parameters();
    const since = { time: new Date(start), seq: '0' };
    const stretch: Stretch = { ...this.search, cursor: this.position, since };
    const isEverything = start <= oldest && !(from ?? to ?? cursor);
    const source = indexedSource(stretch, parameters, isEverything ? undefined : [start, upTo]);
    const most = this.limits.candidates + limit;
    // With the limit inside, the planner would hope to find its rows early in a scan of the table.
    const step = await this.step(
      `with offered as materialized (select s.timeline_at as time, s.seq, ${this.columns(parameters)} ${source.rows})
       select * from offered limit ${most + 1}`,
      parameters,
      most,
    );
    if (step.rows > most) {
      this.crowdedFrom = Date.parse(step.last![0]);
      this.longest = Math.min(this.longest, 4 * covered);
    } else {
      this.longest = Math.max(SHORTEST_PERIOD_MS, (upTo - start) * Math.min(16, (0.7 * most) / step.rows));
      this.take(step, since, start <= oldest);
    }
  }

  private columns(parameters: Parameters): string {
    const tests = rowTests(this.search, 's', parameters);
    // The copies of one page meet in `take`. Those of earlier pages must be looked for.
    if (this.search.collapse && this.search.cursor) tests.push(hasNoLaterCopy(this.search, parameters));
    return `s.source, s.post_id, s.fingerprint, ${all(opaque(tests))} as matches`;
  }

  private async step(rows: string, parameters: Parameters, most = this.limits.walked): Promise<Step> {
    const [step] = await this.read<[Step]>(
      `with seen as materialized (${rows})
       select count(*)::integer as rows,
         (select json_build_array(time, seq) from (select time, seq from seen order by 1, 2 limit 1) oldest) as last,
         case when count(*) <= ${most} then (
           select json_agg(json_build_array(time, seq, source, post_id, fingerprint) order by time desc, seq desc)
           from (select ${this.search.collapse ? 'distinct on (fingerprint)' : ''} * from seen where matches
                 order by fingerprint, time desc, seq desc) hit) end as hits
       from seen`,
      parameters.values,
    );
    return step;
  }

  private take({ rows, hits }: Step, position: TimelinePosition | undefined, isAtEnd: boolean): void {
    for (const hit of hits ?? []) {
      const [, , source, id, fingerprint] = hit;
      const key = this.search.collapse ? fingerprint : JSON.stringify([source, id]);
      if (!this.hits.has(key)) this.hits.set(key, { source, id, position: positionOf(hit) });
    }
    this.rowsRead += rows;
    this.position = position;
    this.isAtEnd = isAtEnd || Boolean(this.search.collapse && this.search.fingerprint && this.hits.size > 0);
  }
}

export const findNewest = (search: Search, read: Read, limits = LIMITS): Promise<Hits> =>
  new Finder(search, read, limits).run();
