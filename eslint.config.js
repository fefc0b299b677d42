import { readdirSync } from 'node:fs';
import js from '@eslint/js';
import tseslint from 'typescript-eslint';

const shared = ['ledger', 'queries', 'platform'];
const jobs = readdirSync(new URL('functions', import.meta.url)).filter((name) => !shared.includes(name));
const above = ['cdk', 'cli', 'bench', 'scripts', 'test'];

/** The one exception: the API serves raw measurements through tier 1's reader of the archive. */
const NOT_ORIGINAL = '(?!original\\.js$)';

/** Forbids the files of `folder` to import from the named folders, and from modules that match `modules`. */
function mustNotImport(folder, folders, modules = []) {
  const patterns = [
    {
      regex: `^(\\.\\./)+(functions/)?(${folders.join('|')})/${folder === 'functions/api' ? NOT_ORIGINAL : ''}`,
      message: 'Imports point one way: cdk, cli → a job → ledger, queries → rules, platform.',
    },
    ...modules.map((regex) => ({ regex, message: `${folder} does no I/O.` })),
  ];
  return { files: [`${folder}/**`], rules: { 'no-restricted-imports': ['error', { patterns }] } };
}

export default tseslint.config(
  { ignores: ['dist', 'cdk.out', 'oonipipe-d*', '.tools'] },
  js.configs.recommended,
  tseslint.configs.strict,
  {
    languageOptions: { globals: { URL: 'readonly' } },
    rules: {
      '@typescript-eslint/explicit-function-return-type': ['error', { allowExpressions: true }],
      '@typescript-eslint/no-unused-vars': ['error', { ignoreRestSiblings: true, argsIgnorePattern: '^_' }],
      eqeqeq: ['error', 'always', { null: 'ignore' }],
    },
  },
  {
    files: ['test/**', '*.js'],
    rules: {
      '@typescript-eslint/explicit-function-return-type': 'off',
      '@typescript-eslint/no-explicit-any': 'off',
      '@typescript-eslint/no-non-null-assertion': 'off',
    },
  },
  mustNotImport('cdk', ['cli', 'bench', 'scripts', 'test']),
  mustNotImport('cli', ['cdk', 'bench', 'scripts', 'test']),
  ...jobs.map((job) => mustNotImport(`functions/${job}`, [...above, ...jobs.filter((other) => other !== job)])),
  mustNotImport('functions/queries', [...above, ...jobs]),
  mustNotImport('functions/ledger', [...above, ...jobs, 'queries']),
  mustNotImport('functions/platform', [...above, ...jobs, 'ledger', 'queries', 'rules']),
  mustNotImport('rules', [...above, 'functions'], ['^node:(?!crypto$|net$|url$)', '^@aws-', '^@clickhouse/', '^chdb']),
);
