import { spawnSync } from 'node:child_process';
import { existsSync, readdirSync } from 'node:fs';
import { homedir } from 'node:os';
import { join } from 'node:path';
import { findPgBouncer } from '../cluster/pgbouncer.js';
import { findPostgres } from '../cluster/postgres.js';
import { CLI, findProgram, isRoot, run } from '../processes.js';

const CACHE = join(homedir(), '.cache/zhaiyao');

/** Each Debian package, and how to tell that what it gives is there. */
const DEBIAN_PACKAGES: Record<string, () => unknown> = {
  postgresql: findPostgres,
  pgbouncer: findPgBouncer,
  'default-jdk-headless': () => findProgram('javac'),
  maven: () => findProgram('mvn'),
  openssl: () => findProgram('openssl'),
  libvulkan1: () => findProgram('ldconfig') && run('ldconfig', ['-p']).includes('libvulkan.so.1'),
  'python3-venv': () => spawnSync('python3', ['-c', 'import ensurepip']).status === 0,
  chromium: () => findProgram('chromium') ?? findProgram('chromium-browser'),
  'fonts-wqy-microhei': () => findProgram('fc-list') && run('fc-list', [':lang=zh']),
};

export function installDebianPackages(): void {
  const missing = Object.keys(DEBIAN_PACKAGES).filter((name) => !DEBIAN_PACKAGES[name]());
  if (missing.length === 0) return;
  if (!findProgram('apt-get'))
    throw new Error(`Install what these Debian packages give: ${missing.join(' ')}`);
  console.error(`Installing ${missing.join(', ')}...`);
  for (const args of [['update'], ['install', '-y', '--no-install-recommends', ...missing]]) {
    const command = [
      ...(isRoot ? [] : ['sudo']),
      'env',
      'DEBIAN_FRONTEND=noninteractive',
      'apt-get',
      ...args,
    ];
    run(command[0], command.slice(1));
  }
}

/** A cached conda-forge environment. `proof` is a file that it holds once it is complete. */
export function condaEnvironment(name: string, packages: string[], proof: string): string {
  const folder = join(CACHE, name);
  if (existsSync(join(folder, proof))) return folder;
  console.error(`Fetching ${packages.join(', ')} from conda-forge, once...`);
  run('micromamba', ['create', '-y', '-q', '-p', folder, '-c', 'conda-forge', ...packages]);
  return folder;
}

/** Builds the binding against conda-forge's libtensorflow or, without micromamba, against its makers' download. */
export function setUpTensorflow(): void {
  const library = findProgram('micromamba')
    ? [
        '--libtensorflow',
        condaEnvironment('libtensorflow', ['libtensorflow=2.15.0=cpu*'], 'lib/libtensorflow.so'),
      ]
    : [];
  run(process.execPath, [CLI, 'setup-tensorflow', ...library], { stdio: ['ignore', 2, 2] });
}

/** The variables under which WebGPU runs on Mesa's software driver. Debian's build of it is too old. */
export function softwareVulkan(): Record<string, string> {
  const folder = condaEnvironment('lavapipe', ['mesa-lavapipe'], 'lib/libvulkan_lvp.so');
  const drivers = join(folder, 'share/vulkan/icd.d');
  return {
    VK_ICD_FILENAMES: join(drivers, readdirSync(drivers)[0]),
    LD_PRELOAD: join(folder, 'lib/libstdc++.so.6'),
  };
}

/** A cached Python that has the benchmark's peer. */
export function peerPython(): string {
  const folder = join(CACHE, 'ctranslate2');
  const python = join(folder, 'bin/python');
  if (!existsSync(python)) run('python3', ['-m', 'venv', folder]);
  run(python, ['-m', 'pip', 'install', '--quiet', 'ctranslate2==4.9.4']);
  return python;
}
