// Plain JavaScript with no dependencies: these scripts run before anything is installed.
import { spawnSync } from 'node:child_process';
import { readdirSync, statSync, utimesSync } from 'node:fs';
import { join } from 'node:path';
import process from 'node:process';
import { fileURLToPath, URL } from 'node:url';

export const root = fileURLToPath(new URL('..', import.meta.url));

const COMPILER = 'node_modules/typescript/bin/tsc';
const KERNELS = 'libs/tensor/kernels';
const PAGE = 'apps/console/page';
const TO_STDERR = { stdio: ['ignore', 2, 2] };

export function say(message) {
  process.stderr.write(`${message}\n`);
}

/** Runs a script with this Node, from the root, and exits with it if it fails. */
export function runNode(args, options = {}) {
  const { status } = spawnSync(process.execPath, args, { cwd: root, stdio: 'inherit', ...options });
  if (status !== 0) process.exit(status ?? 1);
}

const changedAt = (path) => statSync(join(root, path), { throwIfNoEntry: false })?.mtimeMs ?? 0;

const isNewer = (folder, output) =>
  readdirSync(join(root, folder), { recursive: true }).some(
    (file) => changedAt(join(folder, file)) > changedAt(output),
  );

function refuse(reason) {
  say(reason);
  process.exit(1);
}

function checkMachine() {
  const [major, minor] = process.versions.node.split('.').map(Number);
  if (major < 20 || (major === 20 && minor < 19))
    refuse(`Zhaiyao needs Node.js 20.19 or later, and this is ${process.versions.node}.`);
  if (process.platform === 'darwin' && process.arch === 'x64')
    refuse('ONNX Runtime has no build for Intel Macs. Use Docker, or on Apple silicon an arm64 Node.js.');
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
  runNode([process.env.npm_execpath, 'install', ...flags], TO_STDERR);
}

/** The console's page, and the CPU's kernels. */
export function buildAssets() {
  if (isNewer(PAGE, 'dist/.page.tsbuildinfo'))
    runNode([COMPILER, '-p', join(PAGE, 'tsconfig.build.json')], TO_STDERR);
  if (isNewer(KERNELS, 'dist/libs/tensor/kernels.wasm'))
    runNode(
      ['node_modules/assemblyscript/bin/asc.js', '--config', join(KERNELS, 'asconfig.json')],
      TO_STDERR,
    );
}

export function build() {
  runNode([COMPILER, '-p', 'tsconfig.build.json'], TO_STDERR);
  buildAssets();
}

export function installAndBuild() {
  checkMachine();
  if (!changedAt(COMPILER) || changedAt('node_modules/.package-lock.json') < changedAt('package-lock.json'))
    install();
  // The lock file hides ONNX Runtime's install script from `npm ci`. For `npm rebuild onnxruntime-node` to
  // find it, npm must read the package again, as it does when a folder is newer than its record.
  utimesSync(join(root, 'node_modules/onnxruntime-node'), new Date(), new Date());
  say('Building...');
  build();
}
