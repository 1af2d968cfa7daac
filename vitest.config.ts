import { fileURLToPath } from 'node:url';
import { defineConfig } from 'vitest/config';
import manifest from './package.json' with { type: 'json' };

const root = fileURLToPath(new URL('.', import.meta.url));
// The package's imports name built files; tests take their sources.
const alias = Object.entries(manifest.imports).map(([name, built]) => ({
  find: new RegExp(`^${name.replace('*', '(.*)\\.js')}$`),
  replacement: root + built.replace('./dist/', '').replace('*', '$1.js').replace(/\.js$/, '.ts'),
}));
const fullSuite = '**/*.full.spec.ts';

export default defineConfig({
  resolve: { alias },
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
