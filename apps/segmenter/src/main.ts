import { bootstrap } from '#pipeline/bootstrap';
import { segmenterApp } from './index.js';

await bootstrap(segmenterApp);
