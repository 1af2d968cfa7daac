import process from 'node:process';
import { installAndBuild, runNode } from './set-up.js';

installAndBuild();
runNode(['node_modules/vitest/vitest.mjs', 'run', '--project', 'basic-*', ...process.argv.slice(2)]);
