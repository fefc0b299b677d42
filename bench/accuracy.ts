// How often tier 2 is right on simulated networks whose truth is known, and how often it accuses in a real US hour.
import { existsSync, mkdirSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join, resolve } from 'node:path';
import { parse } from 'csv-parse/sync';
import { runWindow } from '../cli/local/pipeline.js';
import { printTable } from '../cli/table.js';
import { print } from '../cli/terminal.js';
import { loadConfig } from '../functions/platform/config.js';
import { openMigrated } from '../functions/platform/database/migrate.js';
import type { AnalysisWebMeasurementRow } from '../functions/platform/rows/analysis.js';
import { localServices, type Services } from '../functions/platform/services.js';
import { fromIso, HOUR, toIso } from '../functions/platform/time.js';
import { updateReference } from '../functions/reference/update.js';
import { LAYERS } from '../rules/rule.js';
import { INTERFERENCE } from '../rules/verdicts.js';

export interface Scenario {
  readonly scenario: string;
  readonly censored: 'yes' | 'no';
  /** Any of these counts as the right layer. */
  readonly layers: string;
  readonly row: AnalysisWebMeasurementRow | undefined;
}

export interface Accuracy {
  readonly scenarios: readonly Scenario[];
  readonly real: readonly AnalysisWebMeasurementRow[];
}

const FIRST_HOUR = fromIso('2024-02-12T00:00:00Z');

export function accuses(row: AnalysisWebMeasurementRow | undefined): boolean {
  return INTERFERENCE.some((verdict) => verdict === row?.verdict);
}

/** A censored scenario must be blocked on a right layer and on no other. Throttling may be `impaired`. */
export function isRight({ censored, layers, row }: Scenario): boolean {
  const blocked = LAYERS.filter((layer) => row?.[`${layer}_class`] === 'blocked');
  if (censored === 'no') return row !== undefined && blocked.length === 0;
  return blocked.length > 0 && blocked.every((layer) => layers.split(',').includes(layer));
}

/** Runs tiers 1 and 2. Scenarios share hostnames, so each is moved to an hour of its own, where it is judged alone. */
export async function measureAccuracy(
  services: Services,
  { data, folder }: { data: string; folder: string },
): Promise<Accuracy> {
  const truth = parse<Omit<Scenario, 'row'>>(readFileSync(join(data, 'expected/simulated-truth.tsv')), {
    columns: true,
    delimiter: '\t',
  });
  const lines = truth.map(({ scenario }, index) => {
    const measurement = JSON.parse(readFileSync(join(data, 'simulated', `${scenario}.json`), 'utf8')) as object;
    const time = toIso(FIRST_HOUR + index * HOUR)
      .slice(0, 19)
      .replace('T', ' ');
    return JSON.stringify({ ...measurement, measurement_start_time: time, test_start_time: time, report_id: scenario });
  });
  mkdirSync(folder, { recursive: true });
  writeFileSync(join(folder, 'scenarios.jsonl'), lines.join('\n'));
  await runWindow({ ...services, paths: [folder, join(data, 'archive/raw')] }, { tiers: [1, 2] });
  const rows = await services.db.query<AnalysisWebMeasurementRow>(
    'SELECT * FROM analysis_web_measurement FINAL ORDER BY probe_asn, measurement_start_time, input',
  );
  return {
    scenarios: truth.map((known) => ({ ...known, row: rows.find(({ report_id }) => report_id === known.scenario) })),
    real: rows.filter(({ probe_cc }) => probe_cc === 'US'),
  };
}

export async function loadReference(services: Services, data: string): Promise<void> {
  await updateReference(services, { set: 'fingerprints', source: join(data, 'reference/fingerprints') });
  await updateReference(services, { set: 'netinfo', source: join(data, 'reference/netinfo') });
}

/** The probes' own verdicts are the baseline. */
function summary(name: string, { scenarios, real }: Accuracy): string[][] {
  const censored = scenarios.filter(({ censored }) => censored === 'yes');
  const free = scenarios.filter(({ censored }) => censored === 'no');
  const share = <Item>(items: readonly Item[], test: (item: Item) => boolean): string =>
    `${items.filter(test).length} of ${items.length}`;
  const flagged = (row: AnalysisWebMeasurementRow | undefined): string =>
    (row?.top_probe_analysis ?? 'false').replace('false', '');
  const probeIsRight = ({ layers, row }: Scenario): boolean => {
    const named = { dns: ['dns'], tcp_ip: ['tcp'], 'http-failure': ['tls', 'http'], 'http-diff': ['http'] }[
      flagged(row)
    ];
    return named?.some((layer) => layers.includes(layer)) ?? false;
  };
  return [
    [name, share(censored, isRight), share(free, (scenario) => !isRight(scenario)), share(real, accuses)],
    [
      "The probes' own verdicts",
      share(censored, probeIsRight),
      share(free, ({ row }) => flagged(row) !== ''),
      share(real, (row) => flagged(row) !== ''),
    ],
  ];
}

function printDetails({ scenarios, real }: Accuracy): void {
  printTable(
    ['Scenario', 'Truth', 'Verdict', 'Mechanism', ''],
    scenarios.map((one) => [
      one.scenario,
      one.layers || 'free',
      one.row?.verdict,
      one.row?.mechanism,
      isRight(one) ? '' : 'WRONG',
    ]),
  );
  printTable(
    ['Accused in the US', 'Network', 'Mechanism', 'Uid'],
    real
      .filter(accuses)
      .map((row) => [row.input.slice(0, 40), `AS${row.probe_asn}`, row.mechanism, row.measurement_uid]),
  );
}

export async function run([given]: string[]): Promise<void> {
  const data = resolve(given ?? process.env.OONIPIPE_REAL_DATA ?? '../shared/data');
  if (!existsSync(join(data, 'simulated'))) return print(`Skipped: ${data} holds no simulated measurements.`);
  const root = mkdtempSync(join(tmpdir(), 'oonipipe-accuracy-'));
  const rows = new Map<string, string[]>();
  try {
    for (const database of ['without_reference', 'with_reference']) {
      const config = loadConfig({}, { clickhouse: { data: join(root, 'data'), database } });
      const { db } = await openMigrated(config.clickhouse);
      try {
        const services = localServices({ config, db });
        if (database === 'with_reference') await loadReference(services, data);
        const accuracy = await measureAccuracy(services, { data, folder: join(root, 'scenarios') });
        if (database === 'with_reference') printDetails(accuracy);
        for (const row of summary(`oonipipe, ${database.replace('_', ' ')} data`, accuracy))
          rows.set(row[0] ?? '', row);
      } finally {
        await db.close();
      }
    }
  } finally {
    rmSync(root, { recursive: true });
  }
  printTable(['Judge', 'Censored, on a right layer', 'Free, but accused', 'US, accused'], [...rows.values()].sort());
}
