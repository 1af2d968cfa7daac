import process from 'node:process';
import { installAndBuild, say } from './set-up.js';

// For `npm install --global GIT-URL`, npm links its temporary clone into the global folder, and then
// unpacks the dependencies through that link. Nothing that works is left behind.
if (process.env._PACOTE_NO_PREPARE_ && process.env.npm_config_global === 'true') {
  say('npm cannot build a git URL during a global install. Pack it first:');
  say('  npm install --global --ignore-scripts "./$(npm pack --silent --allow-git=all GIT-URL)"');
  process.exit(1);
}
installAndBuild();
