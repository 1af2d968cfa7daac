import js from '@eslint/js';
import { defineConfig } from 'eslint/config';
import tseslint from 'typescript-eslint';

/** Which file may import which is in .dependency-cruiser.js. */
const forbid = (...rules) => ({ 'no-restricted-syntax': ['error', ...rules] });
const privateTables = {
  selector: ':matches(Literal[value=/zhaiyao_private/], TemplateElement[value.raw=/zhaiyao_private/])',
  message: 'Only libs/store knows the private tables: add a method to a repository.',
};
const whichBus = {
  selector: 'BinaryExpression[operator="instanceof"][right.name=/Bus$/]',
  message: 'Put the difference between the buses behind the Bus interface.',
};
const tests = ['**/*.spec.ts', '**/*.fixture.ts', 'test/**'];

export default defineConfig(
  { ignores: ['dist', '.cache', 'libs/*/fixtures'] },
  js.configs.recommended,
  tseslint.configs.recommended,
  {
    files: ['{apps,libs}/*/src/**/*.ts', 'apps/console/page/*.ts', 'tools/**/*.ts'],
    ignores: tests,
    extends: [tseslint.configs.recommendedTypeChecked],
    languageOptions: { parserOptions: { projectService: true } },
    rules: { '@typescript-eslint/explicit-function-return-type': ['error', { allowExpressions: true }] },
  },
  { files: ['{apps,libs}/**/*.ts'], ignores: tests, rules: forbid(privateTables, whichBus) },
  { files: ['libs/store/**/*.ts'], rules: forbid(whichBus) },
);
