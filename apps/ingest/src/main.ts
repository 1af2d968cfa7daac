import { bootstrap } from '#pipeline/bootstrap';
import { ingestApp } from './index.js';

await bootstrap(ingestApp);
