import { Calendar, windowsOf } from '../functions/ledger/calendar.js';
import { checksumHours } from '../functions/ledger/hours.js';
import { adoptOverride } from '../functions/ledger/overrides.js';
import { setOf } from '../functions/platform/collections.js';
import type { Services } from '../functions/platform/services.js';
import { ALL_TIME, daysOver, type TimeRange } from '../functions/platform/time.js';
import { changesBy, type EventChanges, type TriedChanges } from '../functions/queries/events-changes.js';
import { type EventLabel, readMarkLabels } from '../functions/queries/labels.js';
import { closeWindow } from '../functions/scheduling/close-window.js';
import type { WindowState } from '../functions/scheduling/window-state.js';
import type { Thresholds } from '../rules/detection.js';
import { runDetection } from './local/pipeline.js';
import { counted, note } from './terminal.js';
import { onTrial } from './trial.js';

export interface DetectRequest {
  readonly range: TimeRange;
  /** The thresholds to use for the days of the range from now on. Default: each day keeps its current ones. */
  readonly thresholds?: Partial<Thresholds>;
  /** Default: false. */
  readonly alerts?: boolean;
}

/**
 * Records the thresholds, and checksums the hours that these days need, to notice rows that were imported or edited by hand.
 */
export async function prepareDetection({ db }: Services, { range, thresholds }: DetectRequest): Promise<void> {
  if (thresholds) await adoptOverride(db, { ...range, thresholds });
  await checksumHours(db, windowsOf(range));
}

const laterThan = (range: TimeRange): TimeRange => ({ from: daysOver(range).to, to: ALL_TIME.to });

/** Later days depend on the range, but are not part of its run. This counts those that the next run will detect again. */
async function staleDaysAfter({ db }: Services, range: TimeRange): Promise<number> {
  if (range.to >= ALL_TIME.to) return 0;
  const calendar = await Calendar.read(db, laterThan(range));
  const stale = calendar.codes().flatMap((code) => calendar.unitsOf(code).filter(({ state }) => state === 'stale'));
  return setOf(stale.map(({ day }) => day)).length;
}

export async function noteLaterDays(services: Services, range: TimeRange): Promise<void> {
  const days = await staleDaysAfter(services, range);
  if (days > 0)
    note(`Detection left ${counted(days, 'later day')} alone. The next run without --to examines them again.`);
}

export async function detect(services: Services, request: DetectRequest): Promise<WindowState> {
  await prepareDetection(services, request);
  const state = await runDetection(services, request);
  await noteLaterDays(services, request.range);
  return state;
}

/**
 * Does a dry run's work on its range, and then that of the next run on the later days. An event that outlasts the range
 * changes only then, so a dry run that stopped with the range would call a change harmless that is not.
 */
export async function withNextRun<Result extends EventChanges>(
  trial: Services,
  range: TimeRange,
  labels: readonly EventLabel[],
  work: () => Promise<Result>,
): Promise<Result & TriedChanges> {
  const { result, hasLaterDays, ...after_next_run } = await changesBy(trial.db, labels, async () => {
    const [result, days] = [await work(), await staleDaysAfter(trial, range)];
    if (days > 0) closeWindow(await runDetection(trial, { range: laterThan(range), alerts: false }));
    return { result, hasLaterDays: days > 0 };
  });
  return hasLaterDays ? { ...result, after_next_run } : result;
}

/** What `detect` would do to the events. The labels default to the reviewers' marks. */
export function tryDetection(
  services: Services,
  request: DetectRequest,
  labels?: readonly EventLabel[],
): Promise<TriedChanges> {
  return onTrial(services, async (trial) => {
    const used = labels ?? (await readMarkLabels(trial.db));
    return withNextRun(trial, request.range, used, () =>
      changesBy(trial.db, used, async () => {
        closeWindow(await detect(trial, { ...request, alerts: false }));
        return {};
      }),
    );
  });
}
