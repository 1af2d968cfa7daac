import { spawnSync } from 'node:child_process';
import { existsSync, mkdirSync, realpathSync, rmSync, symlinkSync, writeFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import { dirname, join } from 'node:path';
import { bindingFile, tensorflowFolder, TFJS_PACKAGE, tfjsFolder } from './tensorflow.js';

const { peerDependencies } = createRequire(import.meta.url)('#package.json') as {
  peerDependencies: Record<string, string>;
};
const PACKAGES = [`${TFJS_PACKAGE}@${peerDependencies[TFJS_PACKAGE]}`, 'node-gyp@11'];

const NOT_BUILT =
  "TensorFlow's Node binding could not be built: that needs Python, make, a C++ compiler and Node's headers, " +
  "which node-gyp downloads unless npm's `nodedir` names them";
const NOT_DOWNLOADED = 'libtensorflow could not be downloaded: name a local one with --libtensorflow';

/** npm's own output goes to stderr, above the error that `causeOf` makes of what it printed. */
function npm(args: string[], cwd: string, causeOf: (stdout: string) => string): void {
  const { status, stdout, error } = spawnSync('npm', args, {
    cwd,
    stdio: ['ignore', 'pipe', 'inherit'],
    encoding: 'utf8',
  });
  if (error)
    throw new Error(`cannot run npm, which installs TensorFlow.js: ${error.message}`, { cause: error });
  process.stderr.write(stdout);
  if (status !== 0) throw new Error(causeOf(stdout));
}

/**
 * Installs tfjs-node-gpu in the cache, with its makers' libtensorflow or, given a prefix that holds
 * include/ and lib/, built against that one. Returns the folder.
 */
export function setUpTensorflow(libtensorflow?: string): string {
  const folder = tensorflowFolder();
  const linked = join(tfjsFolder(), 'deps');
  if (libtensorflow && !existsSync(join(libtensorflow, 'include', 'tensorflow', 'c', 'c_api.h'))) {
    throw new Error(`${libtensorflow} is not a libtensorflow: it lacks include/tensorflow/c/c_api.h`);
  }
  const prefix = libtensorflow && realpathSync(libtensorflow);
  if (existsSync(bindingFile()) && existsSync(linked) && (!prefix || realpathSync(linked) === prefix))
    return folder;

  rmSync(join(folder, 'node_modules'), { recursive: true, force: true });
  mkdirSync(folder, { recursive: true });
  writeFileSync(join(folder, 'package.json'), JSON.stringify({ private: true }));
  npm(
    ['install', '--ignore-scripts', '--no-global', '--prefix', folder, ...PACKAGES],
    folder,
    () => `npm could not install ${PACKAGES.join(' and ')} in ${folder}: its output says why`,
  );
  if (!prefix) {
    // Its script downloads libtensorflow, and then fetches or builds the binding.
    npm(['run', 'install'], tfjsFolder(), (stdout) =>
      stdout.includes('node-pre-gyp install failed') ? NOT_BUILT : NOT_DOWNLOADED,
    );
    return folder;
  }

  symlinkSync(prefix, linked);
  const gyp = [
    '--module_name=tfjs_binding',
    `--module_path=${dirname(bindingFile())}`,
    '--napi_build_version=8',
  ];
  // Through npm, so that its `nodedir` setting reaches node-gyp.
  npm(
    ['exec', '--no', '--', 'node-gyp', 'rebuild', `--directory=${tfjsFolder()}`, ...gyp],
    folder,
    () => NOT_BUILT,
  );
  return folder;
}
