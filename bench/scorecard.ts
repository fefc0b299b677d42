import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { parseArgs } from 'node:util';
import { printEvents } from '../cli/print-events.js';
import { printTable } from '../cli/table.js';
import { loadConfig } from '../functions/platform/config.js';
import { openMigrated } from '../functions/platform/database/migrate.js';
import { localServices } from '../functions/platform/services.js';
import { DAY, fromIso, HOUR, toIso } from '../functions/platform/time.js';
import { listBlocks } from '../functions/queries/blocks.js';
import { listEvents } from '../functions/queries/events.js';
import { baselineAlerts } from './scorecard/baseline.js';
import { type BlockScore, scoreBlocks } from './scorecard/blocks.js';
import { type Level, levelsOf, printLevels } from './scorecard/confidence.js';
import { fieldOf } from './scorecard/field.js';
import { longBlockOf, monthOf } from './scorecard/month.js';
import { detectEvents, onsetAlerts, replay, runRaw } from './scorecard/pipeline.js';
import type { Scenario } from './scorecard/scenario.js';
import { median, type Score, scoreAlerts, summarise } from './scorecard/score.js';
import { loadTier2 } from './scorecard/tier2.js';
import { wildOf } from './scorecard/wild.js';

const WORLDS = { field: fieldOf, month: monthOf, wild: wildOf, long: longBlockOf };

const OPTIONS = {
  worlds: { type: 'string', default: Object.keys(WORLDS).join() },
  seeds: { type: 'string', default: '301,302,303,304,305' },
  /** Starts from tier-2 rows in place of raw measurements. */
  tier2: { type: 'boolean', default: false },
  /** Feeds tier 2 this many hours at a time, and counts what the alert log announced. */
  replay: { type: 'string' },
  volume: { type: 'string' },
  noise: { type: 'string' },
  ids: { type: 'string' },
  releases: { type: 'string' },
  events: { type: 'boolean', default: false },
} as const;

interface Trial {
  readonly folder: string;
  readonly database: string;
  readonly isRaw: boolean;
  readonly replayHours?: number;
  readonly showsEvents: boolean;
}

async function tryScenario(
  scenario: Scenario,
  { folder, database, isRaw, replayHours, showsEvents }: Trial,
): Promise<[Score, Score, BlockScore[], Level[]]> {
  const config = loadConfig({}, { clickhouse: { data: join(folder, 'data'), database } });
  const { db } = await openMigrated(config.clickhouse);
  const services = localServices({ config, db });
  try {
    if (replayHours) await replay(services, scenario, replayHours * HOUR);
    else if (isRaw) await runRaw(services, scenario, join(folder, database));
    else await loadTier2(db, scenario, scenario.loads).then(() => detectEvents(services));
    const events = await listEvents(db);
    if (showsEvents) printEvents(events);
    const alerts = (await onsetAlerts(services, Boolean(replayHours))).map((alert) => {
      const { ended_at } = events.find(({ event_id }) => event_id === alert.event_id) ?? alert;
      return {
        ...alert,
        detected_at: fromIso(alert.detected_at),
        ended_at: ended_at === null ? null : fromIso(ended_at),
      };
    });
    // The end of a standing block is announced too, so one that did not happen is a false alert.
    const falseEnds = events
      .filter(({ kind, ended_at }) => kind === 'standing' && ended_at !== null)
      .map((event) => ({ ...event, detected_at: fromIso(event.end_detected_at ?? ''), ended_at: null }))
      .filter(
        (end) =>
          !scenario.planted.some(
            ({ kind, probe_cc, targets, range }) =>
              kind !== 'decoy' &&
              probe_cc === end.probe_cc &&
              targets.includes(end.targets[0] ?? '') &&
              range.to < end.detected_at,
          ),
      );
    return [
      scoreAlerts([...alerts, ...falseEnds], scenario.planted),
      scoreAlerts(await baselineAlerts(db), scenario.planted),
      scoreBlocks(await listBlocks(db), scenario),
      levelsOf(await listEvents(db, { kinds: ['blocking', 'shutdown', 'suspected'] }), scenario.planted),
    ];
  } finally {
    await db.command(`DROP DATABASE ${database}`);
    await db.close();
    rmSync(join(folder, database), { recursive: true, force: true });
  }
}

function tally(results: readonly boolean[]): string {
  return results.length === 0 ? '' : `${results.filter(Boolean).length}/${results.length}`;
}

function printScores(
  ours: readonly Score[],
  baseline: readonly Score[],
  blocks: readonly BlockScore[],
  months: number,
): void {
  const findings = ours.flatMap((score) => score.findings);
  printTable(
    [
      'Event',
      'Found',
      'Median delay (h)',
      'Alerts',
      'Median error of end (h)',
      'Dates right',
      'Sites named',
      'Sites wronged',
    ],
    [...new Set(findings.map(({ name }) => name)), 'All'].map((name) => {
      const [own, ownBlocks] = [
        findings.filter((each) => [each.name, 'All'].includes(name)),
        blocks.filter((each) => [each.name, 'All'].includes(name)),
      ];
      const { events, found, delayHours, alertsPerEvent } = summarise([{ findings: own, falseAlerts: [] }]);
      return [
        ...[
          name,
          `${found}/${events}`,
          delayHours,
          alertsPerEvent.toFixed(2),
          median(own.map(({ endErrorHours }) => endErrorHours)),
        ],
        tally(ownBlocks.flatMap(({ dated }) => dated)),
        tally(ownBlocks.flatMap(({ named }) => named)),
        ownBlocks.flatMap(({ wronged }) => wronged).length,
      ];
    }),
  );
  printTable(
    ['Detector', 'Events found', 'Median delay (h)', 'Alerts per event', 'False alerts a month'],
    Object.entries({ oonipipe: ours, 'CUSUM on hourly medians': baseline }).map(([name, scores]) => {
      const { events, found, delayHours, alertsPerEvent, falseAlerts } = summarise(scores);
      return [name, `${found}/${events}`, delayHours, alertsPerEvent.toFixed(2), (falseAlerts / months).toFixed(2)];
    }),
  );
}

/** For each seed, the worlds of `scorecard/`, scored beside a plain CUSUM. */
export async function run(args: string[]): Promise<void> {
  const { values } = parseArgs({ args, options: OPTIONS });
  const numberOf = (text?: string): number | undefined => (text === undefined ? undefined : Number(text));
  const conditions = {
    volume: numberOf(values.volume),
    noise: numberOf(values.noise),
    idShare: numberOf(values.ids),
    releases: numberOf(values.releases),
  };
  const seeds = values.seeds.split(',').map(Number);
  const folder = mkdtempSync(join(tmpdir(), 'oonipipe-scorecard-'));
  const [ours, baseline, blocks, levels]: [Score[], Score[], BlockScore[], Level[]] = [[], [], [], []];
  let months = 0;
  try {
    for (const seed of seeds) {
      for (const [name, build] of Object.entries(WORLDS).filter(([world]) => values.worlds.includes(world))) {
        const scenario = build(seed, conditions);
        const replayHours = name === 'long' ? undefined : numberOf(values.replay);
        // The one thin country of the long world is too little to count as months of watching.
        if (name !== 'long') months += (scenario.range.to - scenario.quietUntil) / (30 * DAY);
        const isRaw = !values.tier2 && !values.replay;
        const [own, plain, ofBlocks, ofLevels] = await tryScenario(scenario, {
          folder,
          database: `${name}_${seed}`,
          isRaw,
          replayHours,
          showsEvents: values.events,
        });
        ours.push(own);
        baseline.push(plain);
        blocks.push(...ofBlocks);
        levels.push(...ofLevels);
        const notes = own.findings.map(
          (finding) =>
            `${finding.name} ${finding.delayHours ?? 'MISSED'}${finding.alerts > 1 ? ` (${finding.alerts} alerts)` : ''}`,
        );
        console.log(`Seed ${seed}, ${scenario.visits.length} measurements. Hours of delay: ${notes.join(', ')}`);
        for (const { kind, probe_cc, targets, detected_at } of own.falseAlerts) {
          console.log(`  False alert: ${kind} ${probe_cc} ${targets.slice(0, 9).join(' ')} at ${toIso(detected_at)}`);
        }
      }
    }
    printScores(ours, baseline, blocks, months);
    printLevels(levels);
  } finally {
    rmSync(folder, { recursive: true, force: true });
  }
}
