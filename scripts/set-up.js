// Plain JavaScript with no dependencies: these scripts run before anything is installed.
import { spawnSync } from 'node:child_process';
import { readdirSync, statSync } from 'node:fs';
import { join } from 'node:path';
import process from 'node:process';
import { fileURLToPath, URL } from 'node:url';

export const root = fileURLToPath(new URL('..', import.meta.url));

const COMPILER = 'node_modules/typescript/bin/tsc';
const KERNELS = 'libs/tensor/kernels';

export function say(message) {
  process.stderr.write(`${message}\n`);
}

/** Runs a script with this Node, from the root, and exits with it if it fails. */
export function runNode(args, options = {}) {
  const { status } = spawnSync(process.execPath, args, { cwd: root, stdio: 'inherit', ...options });
  if (status !== 0) process.exit(status ?? 1);
}

const changedAt = (path) => statSync(join(root, path), { throwIfNoEntry: false })?.mtimeMs ?? 0;

function requireNode() {
  const [major, minor] = process.versions.node.split('.').map(Number);
  if (major > 20 || (major === 20 && minor >= 19)) return;
  say(`Zhaiyao needs Node.js 20.19 or later, and this is ${process.versions.node}.`);
  process.exit(1);
}

/** No dependency needs its install script, and that of ONNX Runtime would download CUDA libraries. */
function install() {
  say('Installing dependencies...');
  const flags = [
    '--ignore-scripts',
    '--include=dev',
    '--no-save',
    '--no-audit',
    '--no-fund',
    '--loglevel=error',
  ];
  runNode([process.env.npm_execpath, 'install', ...flags], { stdio: ['ignore', 2, 2] });
}

export function build() {
  const quietly = { stdio: ['ignore', 2, 2] };
  for (const project of ['tsconfig.build.json', 'apps/console/page/tsconfig.build.json'])
    runNode([COMPILER, '-p', project], quietly);
  const builtAt = changedAt('dist/libs/tensor/kernels.wasm');
  if (readdirSync(join(root, KERNELS)).some((file) => changedAt(join(KERNELS, file)) > builtAt))
    runNode(['node_modules/assemblyscript/bin/asc.js', '--config', join(KERNELS, 'asconfig.json')], quietly);
}

export function installAndBuild() {
  requireNode();
  if (!changedAt(COMPILER) || changedAt('node_modules/.package-lock.json') < changedAt('package-lock.json'))
    install();
  say('Building...');
  build();
}
