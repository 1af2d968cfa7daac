import { installAndBuild } from './set-up.js';

installAndBuild();
