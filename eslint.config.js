import js from '@eslint/js';
import { defineConfig } from 'eslint/config';
import tseslint from 'typescript-eslint';

const forbidImports = (regex, message) => ({
  'no-restricted-imports': ['error', { patterns: [{ regex, message }] }],
});
const anApp = '^#apps/|/(ingest|segmenter|selector|summarizer|console|cli)/src/';
const tests = ['**/*.spec.ts', '**/*.fixture.ts', 'test/**'];

export default defineConfig(
  { ignores: ['dist', '.cache'] },
  js.configs.recommended,
  tseslint.configs.recommended,
  {
    files: ['{apps,libs}/*/src/**/*.ts', 'apps/console/page/*.ts', 'tools/**/*.ts'],
    ignores: tests,
    extends: [tseslint.configs.recommendedTypeChecked],
    languageOptions: { parserOptions: { projectService: true } },
    rules: { '@typescript-eslint/explicit-function-return-type': ['error', { allowExpressions: true }] },
  },
  {
    files: ['{apps,libs}/**/*.ts'],
    ignores: ['apps/cli/**'],
    rules: forbidImports(anApp, 'Only the cli composes apps.'),
  },
  {
    files: ['libs/{lattice,lccn,selector,summarize,tensor,training,truth,workers}/**/*.ts'],
    rules: forbidImports(
      `${anApp}|^(@nestjs/|kafkajs$|pg$|typeorm|@electric-sql/|#(bus|embedded-db|pipeline|platform|store)$)`,
      'The model libraries know nothing of Nest, Kafka or Postgres.',
    ),
  },
);
