import { spawnSync } from 'node:child_process';
import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join, resolve } from 'node:path';
import { parseArgs } from 'node:util';
import { sumBy } from 'es-toolkit';
import { printTable } from '../cli/table.js';
import { readSeries, realSeries } from './real/series.js';
import { scoreSet, type Told } from './real/truth.js';
import { printLevels } from './scorecard/confidence.js';

const OPTIONS = {
  /** The built command to score, which may be another release's. */
  cli: { type: 'string', default: 'dist/cli/main.js' },
  /** Only the sets whose names hold this. */
  only: { type: 'string', default: '' },
  /** Keeps each set's database in this folder. */
  keep: { type: 'string' },
} as const;

const REPORT_CPU = `data:text/javascript,process.on('exit', () => console.error('cpu', JSON.stringify(process.cpuUsage())))`;

function call(cli: string, args: readonly string[], input?: string): { stdout: string; seconds: number } {
  const { status, stdout, stderr } = spawnSync(process.execPath, ['--import', REPORT_CPU, cli, ...args], {
    input,
    encoding: 'utf8',
    maxBuffer: 2 ** 30,
    env: { PATH: process.env.PATH },
  });
  if (status !== 0) throw new Error(`oonipipe ${args.join(' ')} failed: ${stderr}`);
  const { user, system } = JSON.parse(stderr.slice(stderr.lastIndexOf('cpu ') + 4)) as NodeJS.CpuUsage;
  return { stdout, seconds: (user + system) / 1e6 };
}

/** Raw measurements go through `run`, and rows of tier 2 through `sql` and `detect`. */
function detect(cli: string, file: string, data: string): { events: Told[]; loading: number; detecting: number } {
  const { text, isRaw } = readSeries(file);
  const loaded = isRaw
    ? call(cli, ['run', file, '--data', data])
    : call(cli, ['sql', '-', '--data', data], `INSERT INTO analysis_web_measurement FORMAT JSONEachRow\n${text}`);
  const detected = isRaw ? { seconds: 0 } : call(cli, ['detect', '--data', data]);
  const { stdout } = call(cli, ['events', '--format', 'json', '--data', data]);
  const events = stdout.split('\n').flatMap((line) => (line ? (JSON.parse(line) as Told) : []));
  return { events, loading: loaded.seconds, detecting: detected.seconds };
}

/** Takes each real series through the command line, in a database of its own, and scores its events. */
export async function run(args: string[]): Promise<void> {
  const { values } = parseArgs({ args, options: OPTIONS });
  const sets = realSeries().filter(({ set }) => set.includes(values.only));
  const scratch = values.keep ?? mkdtempSync(join(tmpdir(), 'oonipipe-real-'));
  try {
    const scores = sets.map(({ set, file, truth }) => {
      const { events, ...cpu } = detect(resolve(values.cli), file, join(scratch, set));
      return { set, ...cpu, ...scoreSet(truth, events) };
    });
    printTable(
      ['Series', 'Blocks, and when each was declared', 'False alerts', 'CPU s: sql or run', 'detect'],
      scores.map(({ set, results, falseAlerts, loading, detecting }) => [
        set,
        results.map(({ truth, events, fault }) => `${truth.probe_cc} ${events[0]?.detected_at ?? ''} ${fault}`).join(),
        falseAlerts.length,
        loading.toFixed(1),
        detecting.toFixed(1),
      ]),
    );
    for (const { set, falseAlerts } of scores)
      for (const { probe_cc, targets, detected_at, confidence } of falseAlerts)
        console.log(`False alert in ${set}: ${probe_cc} ${targets[0]} at ${detected_at}, ${confidence} confidence`);
    const results = scores.flatMap((score) => score.results);
    printLevels([
      ...results.flatMap(({ events }) => events.map(({ confidence }) => ({ confidence, isWrong: false }))),
      ...scores.flatMap(({ falseAlerts }) => falseAlerts.map(({ confidence }) => ({ confidence, isWrong: true }))),
    ]);
    console.log(
      `${results.filter(({ fault }) => !fault).length} of ${results.length} blocks told once and in time,`,
      `${sumBy(scores, ({ falseAlerts }) => falseAlerts.length)} false alerts,`,
      `${Math.round(sumBy(scores, ({ loading, detecting }) => loading + detecting))} CPU-seconds`,
    );
  } finally {
    if (!values.keep) rmSync(scratch, { recursive: true, force: true });
  }
}
