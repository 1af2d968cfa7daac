import { bootstrap } from '#pipeline/bootstrap';
import { monitorApp } from './index.js';

await bootstrap(monitorApp);
