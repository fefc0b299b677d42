import { chmodSync } from 'node:fs';
import { build } from 'esbuild';

const SOURCES = ['cdk', 'cli', 'functions', 'rules'].map((folder) => `${folder}/**/*.ts`);

await build({ entryPoints: SOURCES, outdir: 'dist', outbase: '.', format: 'esm', target: 'node20', logLevel: 'error' });
chmodSync('dist/cli/main.js', 0o755);
