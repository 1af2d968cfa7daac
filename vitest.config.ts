import { fileURLToPath } from 'node:url';
import { defineConfig } from 'vitest/config';

const root = fileURLToPath(new URL('.', import.meta.url));
const fullSuite = '**/*.full.spec.ts';

export default defineConfig({
  resolve: {
    alias: [
      { find: /^#apps\/(.*)\.js$/, replacement: `${root}apps/$1.ts` },
      { find: /^#([a-z]+)$/, replacement: `${root}libs/$1/src/index.ts` },
    ],
  },
  test: {
    testTimeout: 120_000,
    hookTimeout: 180_000,
    maxWorkers: 2,
    projects: [
      {
        extends: true,
        test: { name: 'basic', include: ['{apps,libs,test,tools}/**/*.spec.ts'], exclude: [fullSuite] },
      },
      // Needs libtensorflow, Kafka, PostgreSQL or Chromium, which `npm run test:full` sets up.
      { extends: true, test: { name: 'full', include: [`{apps,libs,test,tools}/${fullSuite}`] } },
    ],
  },
});
