import { execFile, spawn } from 'node:child_process';
import { once } from 'node:events';
import { createServer } from 'node:net';
import { join } from 'node:path';
import process from 'node:process';
import { createInterface } from 'node:readline';
import { parseArgs, promisify } from 'node:util';
import { installAndBuild, root, say } from './set-up.js';

const CLI = join(root, 'dist/apps/cli/src/main.js');
const DEFAULT_URL = 'http://127.0.0.1:3000';
const SAMPLES = "select text, summary from summaries where source = 'sample' order by post_id";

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

async function showSamples(url) {
  await zhaiyao('import', join(root, 'samples/posts.jsonl'), '--wait', '--url', url, ...passOn('token'));
  const { stdout } = await zhaiyao('sql', SAMPLES, '--format', 'json', ...passOn('data', 'database-url'));
  for (const { text, summary } of JSON.parse(stdout))
    process.stdout.write(`\n  post     ${text}\n  summary  ${summary}\n`);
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
