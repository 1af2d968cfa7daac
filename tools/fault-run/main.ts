import { parseArgs } from 'node:util';
import { z } from 'zod';
import { runTool } from '../processes.js';
import { faultRun } from './fault-run.js';
import { fullDiskRun } from './full-disk.js';

await runTool(async () => {
  const { values } = parseArgs({ options: { posts: { type: 'string', default: '20000' } } });
  const report = await faultRun(z.coerce.number().int().min(100).parse(values.posts), console.error);
  report.violations.push(...(await fullDiskRun(console.error)));
  console.log(JSON.stringify(report, null, 2));
  if (report.violations.length > 0) throw new Error('The promise was broken.');
  if (!report.violationsWithoutOneRow.includes('lost: post-0'))
    throw new Error('The checker missed a deleted row.');
  console.error(
    'No post or alert was lost, and no post is stale, stored twice or back from deletion, and the checker caught the row that was then deleted.',
  );
});
