import { Command } from 'commander';
import { printReport } from '../../apps/cli/src/bench/report.js';
import { runTool } from '../processes.js';
import { measureCost } from './cost.js';
import { scoreStories } from './score.js';

const program = new Command('npm run stories --');
program
  .command('score <feed> <labels...>')
  .description('pairwise precision, recall and F1, each set of labels through a new server')
  .action(async (feed: string, sets: string[]) => {
    for (const labels of sets) printReport({ [labels]: await scoreStories(feed, labels) }, false);
  });
program
  .command('cost <summarized> [thousands...]')
  .description("the monitor's cost at 10 and 100 thousand posts, made from the output of `zhaiyao summarize`")
  .action(async (file: string, thousands: string[]) => {
    const sizes = (thousands.length > 0 ? thousands : ['10', '100']).map((count) => 1000 * Number(count));
    printReport(await measureCost(file, sizes), false);
  });

await runTool(async () => void (await program.parseAsync()));
