import { cp } from 'node:fs/promises';
import { join } from 'node:path';
import pg from 'pg';
import { beforeAll, expect, it, onTestFinished } from 'vitest';
import { describeModel } from '#summarize';
import { otherModel, postsOf, startServer, temporaryFolder, until } from './zhaiyao.fixture.js';

let data, server;

async function sql(query) {
  const client = new pg.Client({
    host: join(data, 'socket'),
    port: 5432,
    user: 'postgres',
    options: '-c default_transaction_read_only=off',
  });
  await client.connect();
  return (await client.query(query).finally(() => client.end())).rows;
}

/** Has the database fail on these rows, with an error that says nothing of whose fault it is. */
async function refuseRows(condition) {
  await sql(`create or replace trigger refuse before insert on zhaiyao_private.summaries
    for each row when (${condition}) execute function refuse()`);
  onTestFinished(allowRows);
}
const allowRows = () => sql('drop trigger if exists refuse on zhaiyao_private.summaries');
const lettersOf = (source) => sql(`select post_id, reason from dead_letters where source = '${source}'`);
const storedOf = async (source) =>
  (await sql(`select from summary_versions where source = '${source}'`)).length;

beforeAll(async () => {
  data = await temporaryFolder();
  server = await startServer(['--data', data]);
  await sql(
    `create function refuse() returns trigger language plpgsql as $$ begin raise 'unheard of'; end $$`,
  );
});

it('shows an unknown error in its probe, status and metrics, and makes no dead letter of an outage', async () => {
  await refuseRows('true');
  await server.post('/v1/posts', postsOf('outage', 2));
  const faults = { summarizer: expect.stringContaining('unheard of') };
  await until(async () => expect(await server.get('/readyz')).toEqual({ status: 'failing', faults }));
  expect(await server.get('/healthz')).toEqual({ status: 'ok' });
  expect((await server.run('status')).stdout).toMatch(/^summarizer: .*unheard of$/m);
  expect(await (await fetch(`${server.url}/metrics`)).text()).toMatch(
    /^zhaiyao_ready 0$[^]*^zhaiyao_stage_stalled{stage="summarizer"} 1$/m,
  );
  await allowRows();
  await server.drained();
  expect([await storedOf('outage'), await lettersOf('outage')]).toEqual([2, []]);
  expect(await server.get('/readyz')).toEqual({ status: 'ok' });
});

it('makes a dead letter of the one post that causes an unknown error', async () => {
  await refuseRows(`new.post_id = '2'`);
  await server.post('/v1/posts', postsOf('one', 3));
  await server.drained();
  expect([await storedOf('one'), await lettersOf('one')]).toEqual([
    2,
    [{ post_id: '2', reason: 'unheard of' }],
  ]);
  expect(await server.get('/readyz')).toEqual({ status: 'ok' });
});

it('fails a replay once when its model folder has changed', async () => {
  await server.post('/v1/posts', postsOf('replayed', 40, '#重放#'));
  await server.drained();
  const { folder, version } = await describeModel(await otherModel('before'));
  await cp(await otherModel('after'), folder, { recursive: true });
  const { id } = await (
    await server.post('/v1/replays', { hashtag: '重放', model: { folder, version } })
  ).json();
  await until(async () =>
    expect(await server.get('/v1/status')).toMatchObject({
      replays: [
        { id, state: 'failed', error: expect.stringContaining(`${folder} is missing, changed or broken`) },
      ],
      replay_lag: { segmenter: 0, selector: 0, summarizer: 0 },
    }),
  );
  expect(server.log().match(/now holds the model after@/g)).toHaveLength(1);
  expect([await storedOf('replayed'), await lettersOf('replayed')]).toEqual([40, []]);
});
