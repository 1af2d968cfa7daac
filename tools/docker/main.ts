import { cpSync, existsSync, mkdtempSync, readFileSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { type LocalCluster, startCluster } from '../cluster/local-cluster.js';
import { Daemon, freePorts, ROOT, run, runTool } from '../processes.js';
import { type ComposeService, composeServices } from './compose-file.js';

/** Runs the commands of the Dockerfile's build stage on a copy of the checkout. Gives the entry point. */
function buildImage(folder: string): string {
  const files = run('git', ['ls-files', '-z', '--cached', '--others', '--exclude-standard'], {
    cwd: ROOT,
  }).split('\0');
  for (const file of files.filter((name) => name && existsSync(join(ROOT, name))))
    cpSync(join(ROOT, file), join(folder, file));
  const stage = readFileSync(join(ROOT, 'Dockerfile'), 'utf8')
    .split(/^FROM /m)
    .find((text) => /^\S+ AS build\n/.test(text))!;
  for (const [, command] of stage.matchAll(/^RUN (.*)$/gm)) {
    console.error(`RUN ${command}`);
    run('sh', ['-c', command], { cwd: folder });
  }
  // The image must do with what it holds itself.
  for (const name of ['node_modules', 'dist', 'models', 'apps'])
    rmSync(join(folder, name), { recursive: true });
  return join(folder, 'image/dist/apps/cli/src/main.js');
}

/** Starts a service with its own command and variables, but on loopback, and runs its health check. */
async function startService(
  name: string,
  service: ComposeService,
  entryPoint: string,
  cluster: LocalCluster,
): Promise<NodeJS.ProcessEnv> {
  const [port] = await freePorts(1);
  const env = {
    ...process.env,
    ...service.environment,
    KAFKA_BROKERS: cluster.kafka.brokers,
    DATABASE_URL: cluster.postgres.url,
    ZHAIYAO_PORT: String(port),
    ZHAIYAO_URL: `http://127.0.0.1:${port}`,
  };
  await new Daemon({
    name,
    command: [entryPoint, ...service.command!, ...process.argv.slice(2)],
    logFile: join(cluster.folder, `${name}.log`),
    ready: /zhaiyao listening on/,
    spawnOptions: { env },
  }).start();
  const [, program, ...args] = service.healthcheck.test;
  run(program, args, { env });
  console.error(`zhaiyao ${[...service.command!, ...process.argv.slice(2)].join(' ')}: healthy`);
  return env;
}

// As much of `docker compose up` as can be checked without a Docker engine. Its arguments go to every app.
await runTool(async () => {
  const apps = Object.entries(composeServices()).filter(([, { build }]) => build?.target === 'cpu');
  const folder = mkdtempSync(join(tmpdir(), 'zhaiyao-image-'));
  process.on('exit', () => rmSync(folder, { recursive: true, force: true }));
  const entryPoint = buildImage(folder);
  const cluster = await startCluster();
  const environments = new Map<string, NodeJS.ProcessEnv>();
  for (const [name, service] of apps)
    environments.set(name, await startService(name, service, entryPoint, cluster));
  const options = { cwd: join(folder, 'image'), env: environments.get('ingest'), stdio: 'inherit' as const };
  run(entryPoint, ['import', 'samples/posts.jsonl', '--wait'], options);
  run(entryPoint, ['sql', 'select selector, summary from summaries'], options);
  process.exit(0);
});
