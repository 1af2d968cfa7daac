import { defineConfig } from 'vitest/config';
import { BaseSequencer } from 'vitest/node';

/** Worker processes and threads of a library's test run its source too. */
const fromSource = {
  NODE_OPTIONS: `--conditions=source --import=${new URL('test/source-loader.js', import.meta.url)}`,
};
/** These need Kafka, PostgreSQL or Chromium. */
const FULL = '**/*.full.spec.ts';
/** These take too long for CI. Some need TensorFlow, BERT, Python or the npm registry. */
const SLOW = '**/*.slow.spec.ts';

/** These two files are short to read and long to run, so by size they would start last, and end alone. */
class LongestFirst extends BaseSequencer {
  override async sort(files) {
    const isLong = ({ moduleId }) => Number(/(fault-run|page)\.full\.spec/.test(moduleId));
    return (await super.sort(files)).sort((one, other) => isLong(other) - isLong(one));
  }
}

const projects = [
  { name: 'source', folders: '{apps,libs}', env: fromSource },
  // These run the command as users do, from the build that `npm test` makes first.
  { name: 'command', folders: '{test,tools}', env: {} },
].flatMap(({ name, folders, env }) => [
  { name: `basic-${name}`, env, include: [`${folders}/**/*.spec.ts`], exclude: [FULL, SLOW] },
  { name: `full-${name}`, env, include: [`${folders}/${FULL}`] },
  { name: `slow-${name}`, env, include: [`${folders}/${SLOW}`] },
]);

export default defineConfig({
  ssr: { resolve: { conditions: ['source', 'node'] } },
  test: {
    testTimeout: 120_000,
    hookTimeout: 180_000,
    // One more than two cores, since most tests of servers wait for much of their time.
    maxWorkers: 3,
    sequence: { sequencer: LongestFirst },
    projects: projects.map((test) => ({ extends: true, test })),
  },
});
