import { chmodSync, cpSync, existsSync, readdirSync, rmSync } from 'node:fs';
import { build } from 'esbuild';

const SOURCES = ['cdk', 'cli', 'functions', 'rules'].map((folder) => `${folder}/**/*.ts`);

/** Some libraries in a bundle still call `require`. */
const REQUIRE_SHIM =
  "import { createRequire as requireFrom } from 'node:module'; const require = requireFrom(import.meta.url);";

/** A job's Lambda bundle has all that it needs, the AWS SDK too, so that what is tested is what runs. */
async function bundleJob(job: string): Promise<void> {
  const folder = `dist/lambda/${job}`;
  rmSync(folder, { recursive: true, force: true });
  await build({
    entryPoints: [`functions/${job}/handler.ts`],
    outfile: `${folder}/index.mjs`,
    bundle: true,
    platform: 'node',
    format: 'esm',
    target: 'node20',
    mainFields: ['module', 'main'],
    minifyWhitespace: true,
    banner: { js: REQUIRE_SHIM },
    // On Lambda the database is always a server.
    external: ['*/embedded.js'],
    logLevel: 'error',
  });
  for (const asset of ['sql', ...(job === 'api' ? ['package.json', 'dist/web'] : [])])
    cpSync(asset, `${folder}/${asset}`, { recursive: true });
}

await build({ entryPoints: SOURCES, outdir: 'dist', outbase: '.', format: 'esm', target: 'node20', logLevel: 'error' });
chmodSync('dist/cli/main.js', 0o755);

await build({
  entryPoints: ['web/app.tsx', 'web/app.css'],
  outdir: 'dist/web',
  bundle: true,
  minify: true,
  format: 'esm',
  logLevel: 'error',
});
for (const file of ['index.html', 'icon.svg']) cpSync(`web/${file}`, `dist/web/${file}`);

if (!process.argv.includes('--quick')) {
  await Promise.all(
    readdirSync('functions')
      .filter((job) => job !== 'platform' && existsSync(`functions/${job}/handler.ts`))
      .map(bundleJob),
  );
}
