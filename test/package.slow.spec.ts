import { execFile, spawn } from 'node:child_process';
import { writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { promisify } from 'node:util';
import { beforeAll, expect, it, onTestFinished } from 'vitest';
import { ownEnvironment, postsOf, root, serverOf, SMALL_SERVER, temporaryFolder } from './zhaiyao.fixture.js';

const PROGRAM = `
import { Summarizer, type SummaryRow } from 'zhaiyao';

const summarizer = await Summarizer.open({ workers: 1 });
const rows: SummaryRow[] = await summarizer.summarize([${JSON.stringify(postsOf('package', 1)[0].text)}]);
await summarizer.close();
console.log(JSON.stringify(rows));
// @ts-expect-error A row has no such field.
void rows[0].sumary;
`;
let cwd, command;

const run = async (program, ...args) =>
  (await promisify(execFile)(program, args, { cwd, env: ownEnvironment })).stdout;

beforeAll(async () => {
  cwd = await temporaryFolder();
  command = join(cwd, 'node_modules/.bin/zhaiyao');
  await writeFile(join(cwd, 'package.json'), '{"type": "module"}');
  const tarball = await run('npm', 'pack', '--silent', '--ignore-scripts', root);
  await run('npm', 'install', '--ignore-scripts', '--prefer-offline', `./${tarball.trim()}`);
}, 400_000);

it('the installed command summarizes a file, with the model that --version names', async () => {
  const output = await run(command, 'summarize', 'node_modules/zhaiyao/samples/posts.jsonl');
  const rows = output
    .trim()
    .split('\n')
    .map((line) => JSON.parse(line));
  expect(rows).toHaveLength(6);
  expect((await run(command, '--version')).split('\n')).toEqual([
    expect.stringMatching(/^zhaiyao \d+\.\d+\.\d+$/),
    `model ${rows[0].model_version}`,
    '',
  ]);
});

it('the installed command serves the pipeline and the page', async () => {
  const child = spawn(command, ['serve', ...SMALL_SERVER], { cwd, env: ownEnvironment });
  onTestFinished(() => void child.kill('SIGKILL'));
  const server = await serverOf(child);
  await server.post('/v1/posts', postsOf('package', 3));
  await server.drained();
  expect(await server.get('/v1/status')).toMatchObject({ stored: 3, dead: 0 });
  for (const route of ['/', '/assets/main.js']) expect((await fetch(server.url + route)).status).toBe(200);
  expect(await server.stop()).toBe(0);
});

it("a program type-checks against the library with no other package's types, and runs", async () => {
  await writeFile(join(cwd, 'program.ts'), PROGRAM);
  const strictly = ['--strict', '--skipLibCheck', 'false', '--module', 'nodenext'];
  await run(process.execPath, join(root, 'node_modules/typescript/bin/tsc'), ...strictly, 'program.ts');
  expect(JSON.parse(await run(process.execPath, 'program.js'))).toMatchObject([
    { summary: expect.stringMatching(/公交|末班车|运营/) },
  ]);
});
