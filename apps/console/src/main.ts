import { bootstrap } from '#pipeline/bootstrap';
import { consoleApp } from './index.js';

await bootstrap(consoleApp);
