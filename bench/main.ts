import { spawnSync } from 'node:child_process';

interface Benchmark {
  run(args: string[]): Promise<void>;
}

/** Each has a module of its name in this folder. Those marked `large` take minutes and run only when named. */
const BENCHMARKS: Readonly<Record<string, { readonly large: boolean }>> = {
  real: { large: true },
  ablation: { large: true },
  accuracy: { large: false },
  scoring: { large: true },
  agreement: { large: false },
  'detection-scale': { large: true },
  scorecard: { large: true },
  routes: { large: true },
  commands: { large: false },
  ingest: { large: false },
  'ingest-loading': { large: true },
};

const [name, ...args] = process.argv.slice(2);
if (name === undefined) {
  // The embedded engine binds one folder for a process, and no benchmark should inherit another's heap.
  for (const [each] of Object.entries(BENCHMARKS).filter(([, { large }]) => !large)) {
    console.log(`\n== ${each}`);
    const { status } = spawnSync(process.execPath, [...process.execArgv, ...process.argv.slice(1), each], {
      stdio: 'inherit',
    });
    if (status !== 0) process.exitCode = 1;
  }
} else if (name in BENCHMARKS) {
  await ((await import(`./${name}.js`)) as Benchmark).run(args);
} else {
  throw new Error(`No benchmark is called ${name}. There are: ${Object.keys(BENCHMARKS).join(', ')}`);
}
