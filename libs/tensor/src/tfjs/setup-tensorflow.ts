import { execFileSync } from 'node:child_process';
import { existsSync, mkdirSync, realpathSync, rmSync, symlinkSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { bindingFile, tensorflowFolder, TFJS_PACKAGE, tfjsFolder } from './tensorflow.js';

const PACKAGES = [`${TFJS_PACKAGE}@4.22.0`, 'node-gyp@11'];

function npm(args: string[], cwd: string): void {
  execFileSync('npm', args, { cwd, stdio: ['ignore', process.stderr, process.stderr] });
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
  npm(['install', '--ignore-scripts', '--no-global', '--prefix', folder, ...PACKAGES], folder);
  if (!prefix) {
    try {
      npm(['run', 'install'], tfjsFolder());
    } catch (cause) {
      throw new Error('libtensorflow could not be downloaded: name a local one with --libtensorflow', {
        cause,
      });
    }
    return folder;
  }

  symlinkSync(prefix, linked);
  const gyp = [
    '--module_name=tfjs_binding',
    `--module_path=${dirname(bindingFile())}`,
    '--napi_build_version=8',
  ];
  // Through npm, so that its `nodedir` setting reaches node-gyp.
  npm(['exec', '--no', '--', 'node-gyp', 'rebuild', `--directory=${tfjsFolder()}`, ...gyp], folder);
  return folder;
}
