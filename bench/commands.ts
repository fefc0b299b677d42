import { spawnSync } from 'node:child_process';
import { existsSync, mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { parseArgs } from 'node:util';
import { withDatabase } from '../cli/open.js';
import { writeDemoArchive } from '../cli/synthetic/demo-world.js';
import { printTable } from '../cli/table.js';
import { assetPath } from '../functions/platform/assets.js';
import { loadConfig } from '../functions/platform/config.js';
import { DAY, fromIso, stepsOf } from '../functions/platform/time.js';
import { writeCountry } from './ingest-inputs.js';
import { addDay } from './judged-rows.js';

const HISTORY = { measurements: 40_000, objects: 20_000, days: 300 };
/** The 30 days after that history. */
const BUSY_DAYS = stepsOf({ from: fromIso('2026-10-28'), to: fromIso('2026-11-27') }, DAY);

/** Makes a process end its standard error with the CPU time of all its threads. */
const REPORT_CPU = `data:text/javascript,process.on('exit', () => {
  const { user, system } = process.cpuUsage(); console.error('cpu', (user + system) / 1e6); })`;

/** The names that the commands are asked about: a block of the country that has most, and a measurement that was read. */
const SUBJECTS = `
  SELECT probe_cc, min(event_id), min(target), toDate(max(started_at)),
    (SELECT min(measurement_uid) FROM obs_web), (SELECT toDate(min(measurement_start_time)) FROM obs_web) AS first, first + 7
  FROM blocks WHERE target != '' GROUP BY probe_cc ORDER BY count() DESC LIMIT 1`;

interface Timed {
  readonly output: string;
  readonly cpu: number;
  readonly wall: number;
}

function timed(args: readonly string[], statuses = [0]): Timed {
  const started = performance.now();
  const { status, stdout, stderr } = spawnSync(process.execPath, ['--import', REPORT_CPU, ...args], {
    encoding: 'utf8',
    maxBuffer: Infinity,
    env: { ...process.env, CLICKHOUSE_URL: '', CONFIG_FILE: '' },
  });
  if (!statuses.includes(status ?? -1)) throw new Error(`${args.join(' ')} failed: ${stderr}`);
  return { output: stdout, cpu: Number(/cpu (\S+)\n$/.exec(stderr)?.[1]), wall: (performance.now() - started) / 1000 };
}

/**
 * One call of each command that needs no network, beside Node alone, on the demo's archive. `--large` takes 300 days of
 * one country's small objects, and then `--rows N` rows of tier 2 in 30 days. `--keep DIR` keeps the database.
 */
export async function run(args: string[]): Promise<void> {
  const text = { type: 'string' } as const;
  const options = { large: { type: 'boolean' }, rows: { ...text, default: '2100000' }, keep: text } as const;
  const { values } = parseArgs({ args, options });
  const folder = mkdtempSync(join(tmpdir(), 'oonipipe-bench-'));
  const [archive, data] = [join(values.keep ?? folder, 'archive'), join(values.keep ?? folder, 'data')];
  const call = (words: readonly string[], database = data): Timed =>
    // `health` exits with 1, since nothing has arrived lately.
    timed([assetPath('dist', 'cli', 'main.js'), '--data', database, ...words], words[0] === 'health' ? [0, 1] : [0]);
  const table: string[][] = [];
  const record = (label: string, { cpu, wall }: Timed): number => table.push([label, cpu.toFixed(2), wall.toFixed(2)]);
  try {
    record('Baseline: Node alone', timed(['-e', '']));
    record('migrate, of a new database', call(['migrate'], join(folder, 'new')));
    if (!existsSync(data)) {
      await (values.large ? writeCountry(archive, HISTORY) : writeDemoArchive(archive));
      record('run, of a new database', call(['run', archive]));
      if (values.large) {
        await withDatabase(loadConfig({}, { clickhouse: { data } }), async ({ db }) => {
          for (const day of BUSY_DAYS) await addDay(db, day, Math.round(Number(values.rows) / BUSY_DAYS.length));
        });
        record('detect, of the new rows', call(['detect']));
      }
    }
    const subjects = call(['sql', '--format', 'TSV', SUBJECTS]).output.trim().split('\t');
    const [country = '', event = '', site = '', day = '', uid = '', from = '', to = ''] = subjects;
    const commands: Record<string, string[]> = {
      '--help': [],
      rules: [],
      sql: ['SELECT 1'],
      run: [archive],
      detect: [],
      rescore: [],
      'rescore --dry-run': ['--from', from, '--to', to],
      events: [],
      'events show': [event],
      blocks: [],
      findings: [country],
      report: [country, '--out', join(folder, 'report')],
      candidates: [],
      explain: [uid],
      why: [country, site, '--at', day],
      labels: [],
      evaluate: [],
      exclude: [],
      alerts: [],
      status: [],
      health: [],
      doctor: [],
      verify: [],
      backup: [join(folder, 'backup')],
    };
    for (const [name, rest] of Object.entries(commands)) record(name, call([...name.split(' '), ...rest]));
    record('restore', call(['restore', join(folder, 'backup')], join(folder, 'restored')));
    printTable(['Seconds', 'CPU', 'Wall'], table);
  } finally {
    rmSync(folder, { recursive: true, force: true });
  }
}
