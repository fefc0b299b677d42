interface Benchmark {
  run(args: string[]): Promise<void>;
}

/** Each has a module of its name in this folder. Those marked `large` take minutes and run only when named. */
const BENCHMARKS: Readonly<Record<string, { readonly large: boolean }>> = {
  accuracy: { large: false },
  agreement: { large: false },
  ingest: { large: false },
};

const [name, ...args] = process.argv.slice(2);
if (name !== undefined && !(name in BENCHMARKS)) {
  throw new Error(`No benchmark is called ${name}. There are: ${Object.keys(BENCHMARKS).join(', ')}`);
}
await ((await import(`./${name}.js`)) as Benchmark).run(args);
export {};
