import { defineConfig } from 'vitest/config';

/** Worker processes and threads of a library's test run its source too. */
const fromSource = {
  NODE_OPTIONS: `--conditions=source --import=${new URL('test/source-loader.js', import.meta.url)}`,
};
/** These need libtensorflow, Kafka, PostgreSQL or Chromium, which `npm run test:full` sets up. */
const FULL = '**/*.full.spec.ts';

const projects = [
  { name: 'source', folders: '{apps,libs}', env: fromSource },
  // These run the command as users do, from the build that `npm test` makes first.
  { name: 'command', folders: '{test,tools}', env: {} },
].flatMap(({ name, folders, env }) => [
  { name: `basic-${name}`, env, include: [`${folders}/**/*.spec.ts`], exclude: [FULL] },
  { name: `full-${name}`, env, include: [`${folders}/${FULL}`] },
]);

export default defineConfig({
  ssr: { resolve: { conditions: ['source', 'node'] } },
  test: {
    testTimeout: 120_000,
    hookTimeout: 180_000,
    maxWorkers: 2,
    projects: projects.map((test) => ({ extends: true, test })),
  },
});
