import { existsSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import { tmpdir } from 'node:os';
import { join, resolve } from 'node:path';
import { parseArgs } from 'node:util';
import { deserialize, serialize } from 'node:v8';
import { sumBy } from 'es-toolkit';
import { build } from 'esbuild';
import { printTable } from '../cli/table.js';
import { toIso } from '../functions/platform/time.js';
import { type Term, TERMS } from './ablation/terms.js';
import { realSeries, votesOfSeries } from './real/series.js';
import { scoreSet, type Truth } from './real/truth.js';
import { fieldOf } from './scorecard/field.js';
import { type detectInMemory, type Found, type Input, inputOf } from './scorecard/model.js';
import { monthOf } from './scorecard/month.js';
import type { Planted } from './scorecard/scenario.js';
import { scoreAlerts, summarise } from './scorecard/score.js';
import { wildOf } from './scorecard/wild.js';

const OPTIONS = {
  seeds: { type: 'string', default: '401,402,403' },
  /** Only the terms whose names match this pattern. */
  terms: { type: 'string', default: '' },
  /** Keeps the votes in this file, for the next call. */
  keep: { type: 'string' },
} as const;

interface Worlds {
  readonly real: readonly { readonly input: Input; readonly truth: readonly Truth[] }[];
  readonly simulated: readonly { readonly input: Input; readonly planted: readonly Planted[] }[];
}

async function worldsOf(seeds: readonly number[], folder: string): Promise<Worlds> {
  const real: Worlds['real'][number][] = [];
  for (const series of realSeries()) real.push({ input: await votesOfSeries(series, folder), truth: series.truth });
  const simulated = seeds.flatMap((seed) =>
    [fieldOf, monthOf, wildOf].map((world) => {
      const scenario = world(seed);
      return { input: inputOf(scenario), planted: scenario.planted };
    }),
  );
  return { real, simulated };
}

async function modelWithout(term: Term | undefined, outfile: string): Promise<typeof detectInMemory> {
  const edited = term && resolve('functions/detection/model', term[1]);
  const load = ({ path }: { path: string }): { contents: string; loader: 'ts' } | undefined => {
    if (path !== edited || !term) return undefined;
    const [name, file, text, without] = term;
    const parts = readFileSync(path, 'utf8').split(text);
    if (parts.length !== 2) throw new Error(`The text of "${name}" must be in ${file} once`);
    return { contents: parts.join(without), loader: 'ts' };
  };
  await build({
    ...{ entryPoints: ['bench/scorecard/model.ts'], bundle: true, platform: 'node', outfile, logLevel: 'error' },
    plugins: [{ name: 'ablation', setup: (bundler) => bundler.onLoad({ filter: /\.ts$/ }, load) }],
  });
  return (createRequire(import.meta.url)(outfile) as { detectInMemory: typeof detectInMemory }).detectInMemory;
}

/** The figures of one model, and a name for each of its events. */
function score(detect: typeof detectInMemory, worlds: Worlds): { figures: (string | number)[]; events: Set<string> } {
  const events = new Set<string>();
  const eventsOf = (input: Input): Found[] => {
    const found = detect(input);
    for (const { kind, probe_cc, targets, started_at, detected_at, ended_at } of found)
      events.add([kind, probe_cc, targets, started_at, detected_at, ended_at].join());
    return found;
  };
  const real = worlds.real.map(({ input, truth }) =>
    scoreSet(
      truth,
      eventsOf(input).map((event) => ({
        ...event,
        detected_at: toIso(event.detected_at),
        ended_at: event.ended_at === null ? null : toIso(event.ended_at),
        confidence: '',
      })),
    ),
  );
  const results = real.flatMap((each) => each.results);
  const simulated = summarise(
    worlds.simulated.map(({ input, planted }) =>
      scoreAlerts(
        eventsOf(input).filter(({ kind }) => kind === 'blocking' || kind === 'shutdown'),
        planted,
      ),
    ),
  );
  const figures = [
    `${results.filter(({ fault }) => !fault).length}/${results.length}`,
    sumBy(real, ({ falseAlerts }) => falseAlerts.length),
    `${simulated.found}/${simulated.events}`,
    simulated.delayHours.toFixed(1),
    simulated.alertsPerEvent.toFixed(2),
    simulated.falseAlerts,
  ];
  return { figures, events };
}

/** Scores the model with each of its terms switched off in turn, on the real series and on simulated worlds. */
export async function run(args: string[]): Promise<void> {
  const { seeds, terms, keep } = parseArgs({ args, options: OPTIONS }).values;
  const folder = mkdtempSync(join(tmpdir(), 'oonipipe-ablation-'));
  try {
    const isKept = keep !== undefined && existsSync(keep);
    const worlds = isKept
      ? (deserialize(readFileSync(keep)) as Worlds)
      : await worldsOf(seeds.split(',').map(Number), folder);
    if (keep && !isKept) writeFileSync(keep, serialize(worlds));
    const whole = score(await modelWithout(undefined, join(folder, 'whole.cjs')), worlds);
    const rows = [['Nothing', ...whole.figures, 0]];
    console.error(rows[0]?.join('\t'));
    for (const [index, term] of TERMS.filter(([name]) => new RegExp(terms).test(name)).entries()) {
      const { figures, events } = score(await modelWithout(term, join(folder, `${index}.cjs`)), worlds);
      const onlyIn = (these: Set<string>, those: Set<string>): number => [...these].filter((e) => !those.has(e)).length;
      rows.push([term[0], ...figures, Math.max(onlyIn(events, whole.events), onlyIn(whole.events, events))]);
      console.error(rows.at(-1)?.join('\t'));
    }
    printTable(
      ['Switched off', 'Real: right', 'false', 'Simulated: found', 'delay (h)', 'alerts each', 'false', 'Other events'],
      rows,
    );
  } finally {
    rmSync(folder, { recursive: true, force: true });
  }
}
