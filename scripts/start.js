import { execFile, spawn } from 'node:child_process';
import { once } from 'node:events';
import { createServer } from 'node:net';
import { join } from 'node:path';
import process from 'node:process';
import { createInterface } from 'node:readline';
import { setTimeout } from 'node:timers/promises';
import { parseArgs, promisify } from 'node:util';
import { installAndBuild, root, say } from './set-up.js';

const CLI = join(root, 'dist/apps/cli/src/main.js');
const DEFAULT_URL = 'http://127.0.0.1:3000';
const SAMPLES = "select text, summary from summaries where source = 'sample' order by post_id";
const STORIES = `select title, posts, authors, denied from stories
  where story_id in (select story_id from summaries where source = 'sample-stories') order by authors desc, story_id`;
const UNGROUPED = "select post_id from summaries where source = 'sample-stories' and story_id is null";

// `npm start -- FLAGS` go to `serve`. The commands that follow need some of them too.
const flags = process.argv.slice(2);
const text = { type: 'string' };
const { values: given } = parseArgs({
  args: flags,
  strict: false,
  options: { port: text, data: text, token: text, 'database-url': text },
});
const passOn = (...names) => names.flatMap((name) => (given[name] ? [`--${name}`, given[name]] : []));
const zhaiyao = (...args) => promisify(execFile)(process.execPath, [CLI, ...args]);

/** The usual port, or any free one while another program has it. */
async function portFlags() {
  if (given.port || process.env.ZHAIYAO_PORT) return [];
  const probe = createServer().listen(3000, '127.0.0.1');
  try {
    await once(probe, 'listening');
    await once(probe.close(), 'close');
    return [];
  } catch {
    return ['--port', '0'];
  }
}

async function startServer() {
  const server = spawn(process.execPath, [CLI, 'serve', ...(await portFlags()), ...flags], {
    env: { ZHAIYAO_LOG_LEVEL: 'warn', ...process.env },
    stdio: ['ignore', 'pipe', 'inherit'],
  });
  server.on('exit', (code) => process.exit(code ?? 1));
  for (const signal of ['SIGINT', 'SIGTERM']) process.on(signal, () => server.kill(signal));
  return new Promise((resolve) => {
    createInterface(server.stdout).on('line', (line) => {
      const url = /^zhaiyao listening on (\S+)$/.exec(line)?.[1];
      if (url) resolve(url);
      else process.stdout.write(`${line}\n`);
    });
  });
}

const importSample = (name, url) =>
  zhaiyao('import', join(root, 'samples', name), '--wait', '--url', url, ...passOn('token'));
const sql = async (query) =>
  JSON.parse((await zhaiyao('sql', query, '--format', 'json', ...passOn('data', 'database-url'))).stdout);

async function showSamples(url) {
  await importSample('posts.jsonl', url);
  for (const { text, summary } of await sql(SAMPLES))
    process.stdout.write(`\n  post     ${text}\n  summary  ${summary}\n`);

  await importSample('stories.jsonl', url);
  // After an upgrade the monitor may have a long history to group first.
  for (let tries = 0; tries < 5 && (await sql(UNGROUPED)).length > 0; tries++) await setTimeout(500);
  process.stdout.write('\n');
  for (const { title, posts, authors, denied } of await sql(STORIES))
    process.stdout.write(
      `  story    ${title}  (${posts} posts, ${authors} authors${denied ? ', denied' : ''})\n`,
    );
}

function showNextSteps(url) {
  const server = url === DEFAULT_URL ? '' : ` --url ${url}`;
  const data = given.data ? ` --data "${given.data}"` : '';
  process.stdout.write(`
Zhaiyao is running at ${url}. Ctrl-C stops it. To try next:

  Open ${url} for the live page, or ${url}/docs for the API.
  npx zhaiyao import YOUR-FILE.csv --wait${server}
  npx zhaiyao sql "select summary from summaries limit 20"${data}
  npx zhaiyao status${server}
`);
}

installAndBuild();
say('Starting the server...');
const url = await startServer();
await showSamples(url).catch((error) =>
  say(`The samples could not be shown: ${error.stderr || error.message}`),
);
showNextSteps(url);
