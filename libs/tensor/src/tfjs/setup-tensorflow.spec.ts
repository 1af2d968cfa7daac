import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { delimiter, join } from 'node:path';
import { afterEach, beforeEach, expect, it, vi } from 'vitest';
import { setUpTensorflow } from './setup-tensorflow.js';
import { tfjsFolder } from './tensorflow.js';

let folder;
beforeEach(() => {
  folder = mkdtempSync(join(tmpdir(), 'zhaiyao-setup-'));
  vi.stubEnv('ZHAIYAO_CACHE', folder);
});
afterEach(() => {
  vi.unstubAllEnvs();
  rmSync(folder, { recursive: true });
});

/** An npm that fails at one of its commands, after printing something. */
function failAt(command, output = '') {
  const script = `#!/bin/sh\nmkdir -p '${tfjsFolder()}'\n[ "$1" != ${command} ] || { echo '${output}'; exit 1; }\n`;
  writeFileSync(join(folder, 'npm'), script, { mode: 0o755 });
  vi.stubEnv('PATH', folder + delimiter + process.env.PATH);
}

it.each([
  ['install', '', 'npm could not install @tensorflow/tfjs-node-gpu@4.'],
  ['run', '', 'libtensorflow could not be downloaded'],
  ['run', 'node-pre-gyp install failed with error', 'a C++ compiler'],
])('names the cause when npm %s fails, saying "%s"', (command, output, cause) => {
  failAt(command, output);
  expect(() => setUpTensorflow()).toThrow(cause);
});

it('names the build when it fails against a local libtensorflow', () => {
  mkdirSync(join(folder, 'include/tensorflow/c'), { recursive: true });
  writeFileSync(join(folder, 'include/tensorflow/c/c_api.h'), '');
  failAt('exec');
  expect(() => setUpTensorflow(folder)).toThrow('a C++ compiler');
});

it('says that there is no npm', () => {
  vi.stubEnv('PATH', folder);
  expect(() => setUpTensorflow()).toThrow('cannot run npm');
});
