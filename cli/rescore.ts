import { randomBytes } from 'node:crypto';
import { scoreHours } from '../functions/analysis/score.js';
import { copyTierTwo, scoreOnTrial, type VerdictChange } from '../functions/analysis/trial.js';
import { ruleSetOf } from '../functions/ledger/rule-set.js';
import { scoredHours } from '../functions/ledger/scored-hours.js';
import { pinSnapshot, readTimeline } from '../functions/ledger/snapshots.js';
import { spanOf } from '../functions/ledger/steps.js';
import { isTheWriter, LEFT_TO_THE_STACK } from '../functions/ledger/writer.js';
import { databaseName } from '../functions/platform/database/open.js';
import { openMigrated } from '../functions/platform/database/migrate.js';
import { UsageError } from '../functions/platform/errors.js';
import type { Services } from '../functions/platform/services.js';
import { ALL_TIME, startOfDay, startOfHour, type TimeRange } from '../functions/platform/time.js';
import { BEFORE } from '../functions/queries/blocks.js';
import { isSameEvent } from '../functions/queries/events-identity.js';
import { type Event, listEvents } from '../functions/queries/events.js';
import { stageOverlay } from '../functions/reference/update.js';
import { closeWindow } from '../functions/scheduling/close-window.js';
import type { Registry } from '../rules/rule.js';
import { runDetection } from './local/pipeline.js';
import { counted, note } from './terminal.js';

export interface RescoreRequest {
  /** Start times. An hour that it cuts is taken whole. */
  readonly range: TimeRange;
  readonly registry: Registry;
  /** Whether to use today's fingerprints in place of each hour's own. */
  readonly currentFingerprints: boolean;
  /** For a dry run: a file of local fingerprints, to try with today's others. Default: none. */
  readonly overlay?: string;
}

export interface RescoreResult {
  readonly rule_set: string;
  readonly hours: number;
  /** Of those, the hours that need no look at tier 1. */
  readonly from_tier_2: number;
  /** Hours of tier 2 and days of tier 4. */
  readonly failed: number;
  /** Only a dry run compares verdicts. */
  readonly changes?: readonly VerdictChange[];
  readonly events_gained: readonly Event[];
  readonly events_lost: readonly Event[];
}

function hoursOf({ range }: RescoreRequest): { starts: TimeRange } {
  return { starts: { from: startOfHour(range.from), to: range.to } };
}

async function currentSnapshot({ db }: Services): Promise<string> {
  const { current } = await readTimeline(db, 'fingerprints');
  if (!current) throw new UsageError('No fingerprints are loaded. Run `oonipipe reference update` first');
  return current;
}

async function liveEvents({ db }: Services): Promise<Event[]> {
  return (await listEvents(db)).filter(({ status }) => status !== 'retracted');
}

/** Brings tiers 4 and 5 up to date, and returns the number of days that failed. */
async function redetect(services: Services): Promise<number> {
  const state = await runDetection(services);
  if (!(await isTheWriter(services))) note(`${LEFT_TO_THE_STACK}.`);
  closeWindow({ ...state, detect: { ...state.detect, failed: 0 } });
  return state.detect.failed;
}

function difference(before: Event[], after: Event[]): Pick<RescoreResult, 'events_gained' | 'events_lost'> {
  const onlyIn = (these: Event[], those: Event[]): Event[] =>
    these.filter((event) => !those.some((other) => other.kind === event.kind && isSameEvent(other, event)));
  return { events_gained: onlyIn(after, before), events_lost: onlyIn(before, after) };
}

/** Pins the hours to today's fingerprints if that is asked for, and says which of them cannot be scored again. */
export async function prepareRescore(services: Services, request: RescoreRequest): Promise<void> {
  const { db } = services;
  if (request.currentFingerprints) {
    const hours = (await scoredHours(db, hoursOf(request))).map(({ hour }) => hour);
    await pinSnapshot(db, { set: 'fingerprints', hours, snapshotId: await currentSnapshot(services) });
  }
  const frozen = (await scoredHours(db, hoursOf(request))).filter(({ isFrozen }) => isFrozen).length;
  if (frozen > 0)
    note(
      `Verdicts stay as they are in ${counted(frozen, 'hour')} whose observations were dropped. --reingest of \`run\` or \`backfill\` loads them again.`,
    );
}

/** Scores the stale hours of a range, then detects. The next run announces whatever events changed. */
export async function rescore(services: Services, request: RescoreRequest): Promise<RescoreResult> {
  const { db } = services;
  const ruleSet = ruleSetOf(request.registry);
  await prepareRescore(services, request);
  const stale = (await scoredHours(db, hoursOf(request), ruleSet)).filter(({ state }) => state !== 'done');
  const before = await liveEvents(services);
  const scored = await scoreHours(services, hoursOf(request), ruleSet);
  const failed = scored.failed + (await redetect(services));
  return {
    rule_set: ruleSet.id,
    hours: scored.hours,
    from_tier_2: stale.filter(({ hasFindings }) => hasFindings).length,
    failed,
    ...difference(before, await liveEvents(services)),
  };
}

/** What `rescore` would change, found by doing it to a copy of tier 2 in a database that is then dropped. */
export async function tryRescore(services: Services, request: RescoreRequest): Promise<RescoreResult> {
  const { db: live, config } = services;
  const ruleSet = ruleSetOf(request.registry);
  const staged = request.overlay === undefined ? undefined : await stageOverlay(live, request.overlay);
  const snapshot = staged?.snapshot_id ?? (request.currentFingerprints ? await currentSnapshot(services) : undefined);
  const hours = (await scoredHours(live, hoursOf(request), ruleSet))
    .map((hour) =>
      snapshot && snapshot !== hour.snapshot
        ? { ...hour, snapshot, state: 'stale' as const, hasFindings: false }
        : hour,
    )
    .filter(({ state }) => state !== 'done');
  const summary = {
    rule_set: ruleSet.id,
    hours: hours.length,
    from_tier_2: hours.filter((hour) => hour.hasFindings).length,
  };
  if (hours.length === 0) return { ...summary, failed: 0, changes: [], events_gained: [], events_lost: [] };

  const database = `${await databaseName(config.clickhouse)}_trial_${randomBytes(4).toString('hex')}`;
  const { db: scratch } = await openMigrated({ ...config.clickhouse, database, cluster: undefined });
  try {
    const trial = { ...services, db: scratch };
    // A changed hour is baseline for the days after it, and needs the days before it as its own.
    const changed = spanOf(hours.map(({ hour }) => hour));
    const range = {
      from: Math.max(0, startOfDay(changed.from) - BEFORE),
      to: Math.min(ALL_TIME.to, changed.to + BEFORE),
    };
    await copyTierTwo({ live, scratch }, range);
    const failedBefore = await redetect(trial);
    const before = await liveEvents(trial);
    const changes = await scoreOnTrial({ live, scratch }, hours, request.registry);
    const failed = Math.max(failedBefore, await redetect(trial));
    return { ...summary, failed, changes, ...difference(before, await liveEvents(trial)) };
  } finally {
    await scratch.close();
    await live.command(`DROP DATABASE ${database} SYNC`);
  }
}
