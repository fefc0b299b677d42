import { chmodSync, cpSync, existsSync, readdirSync, rmSync, writeFileSync } from 'node:fs';
import { build, type BuildOptions, type Plugin } from 'esbuild';
import { ruleSetOf } from '../functions/analysis/rule-set.js';
import { sqlNames, sqlText } from '../functions/platform/assets.js';
import { RULE_SET_ID } from '../rules/rule-set-id.js';

const FOR_NODE: BuildOptions = { format: 'esm', target: 'node20', platform: 'node', logLevel: 'error' };

const BUNDLED: BuildOptions = {
  ...FOR_NODE,
  bundle: true,
  mainFields: ['module', 'main'],
  // Some libraries in a bundle still call `require`.
  banner: {
    js: "import { createRequire as requireFrom } from 'node:module'; const require = requireFrom(import.meta.url);",
  },
};

/** The local runner loads these to call Lambda and to validate. We have it do neither, and they take half a second. */
const withoutRunnerExtras: Plugin = {
  name: 'without-runner-extras',
  setup({ onResolve, onLoad }) {
    onResolve({ filter: /^(@aws-sdk\/(client-lambda|credential-providers)|asl-validator)$/ }, ({ path, importer }) =>
      importer.includes('aws-local-stepfunctions') ? { path, namespace: 'unused' } : undefined,
    );
    onLoad({ filter: /./, namespace: 'unused' }, () => ({ contents: 'module.exports = {}' }));
  },
};

/** Node takes a second to find and link the command's modules one by one, and each worker thread does so again. */
async function bundleCommand(): Promise<void> {
  await build({
    ...BUNDLED,
    entryPoints: ['cli/main.ts', 'cli/local/ingest-worker.ts'],
    outdir: 'dist/cli',
    splitting: true,
    chunkNames: 'chunks/[name]-[hash]',
    external: ['chdb', 'piscina', '@opentelemetry/*'],
    plugins: [withoutRunnerExtras],
  });
  chmodSync('dist/cli/main.js', 0o755);
}

/** Each file in `web/pages` is a page. The script's entry point imports them all, and the server reads their names. */
async function bundleDashboard(): Promise<void> {
  const pages = readdirSync('web/pages').flatMap((file) => /^(.+)\.tsx$/.exec(file)?.[1] ?? []);
  const contents = `import { start } from './app.tsx';
    ${pages.map((name, index) => `import * as page${index} from './pages/${name}.tsx';`).join('\n')}
    start(new Map([${pages.map((name, index) => `['${name}', page${index}]`).join()}]));`;
  const options: BuildOptions = { bundle: true, minify: true, format: 'esm', logLevel: 'error' };
  await build({ ...options, stdin: { contents, resolveDir: 'web' }, outfile: 'dist/web/app.js' });
  await build({ ...options, entryPoints: ['web/oidc.ts', 'web/app.css'], outdir: 'dist/web' });
  for (const file of ['index.html', 'icon.svg']) cpSync(`web/${file}`, `dist/web/${file}`);
  writeFileSync('dist/web/pages.json', JSON.stringify(pages));
}

const JOB_ASSETS: Readonly<Record<string, readonly string[]>> = {
  api: ['package.json', 'dist/web'],
  operate: ['package.json', 'state-machines'],
};

/** A job's Lambda bundle has all that it needs, the AWS SDK too, so that what is tested is what runs. */
async function bundleJobs(): Promise<void> {
  const jobs = readdirSync('functions').filter(
    (job) => job !== 'platform' && existsSync(`functions/${job}/handler.ts`),
  );
  rmSync('dist/lambda', { recursive: true, force: true });
  await build({
    ...BUNDLED,
    entryPoints: {
      ...Object.fromEntries(jobs.map((job) => [`${job}/index`, `functions/${job}/handler.ts`])),
      'operate/command': 'cli/main.ts',
    },
    outdir: 'dist/lambda',
    outExtension: { '.js': '.mjs' },
    minifyWhitespace: true,
    define: { BUNDLED_SQL: JSON.stringify(Object.fromEntries(sqlNames().map((name) => [name, sqlText(name)]))) },
    // On Lambda the database is always a server, and objects are read without threads.
    external: ['*/embedded.js', 'piscina'],
    plugins: [withoutRunnerExtras],
  });
  for (const [job, assets] of Object.entries(JOB_ASSETS))
    for (const asset of assets) cpSync(asset, `dist/lambda/${job}/${asset}`, { recursive: true });
}

if (ruleSetOf().id !== RULE_SET_ID) throw new Error('The rules or the scoring SQL changed. Run `npm run generate`');

// Plain modules first: the construct must share aws-cdk-lib with the app that uses it, and benchmarks import the rest.
await build({
  ...FOR_NODE,
  entryPoints: ['cdk', 'cli', 'functions', 'rules'].map((folder) => `${folder}/**/*.ts`),
  outdir: 'dist',
  outbase: '.',
});
await Promise.all([bundleCommand(), bundleDashboard()]);

if (!process.argv.includes('--quick')) await bundleJobs();
