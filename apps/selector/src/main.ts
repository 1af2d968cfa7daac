import { bootstrap } from '#pipeline/bootstrap';
import { selectorApp } from './index.js';

await bootstrap(selectorApp);
