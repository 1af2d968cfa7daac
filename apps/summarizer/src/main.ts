import { bootstrap } from '#pipeline/bootstrap';
import { summarizerApp } from './index.js';

await bootstrap(summarizerApp);
