import { Calendar, windowsOf } from '../functions/ledger/calendar.js';
import { checksumHours } from '../functions/ledger/hours.js';
import { adoptOverride } from '../functions/ledger/overrides.js';
import { setOf } from '../functions/platform/collections.js';
import type { Services } from '../functions/platform/services.js';
import { ALL_TIME, daysOver, type TimeRange } from '../functions/platform/time.js';
import { changesBy, type EventChanges } from '../functions/queries/events-changes.js';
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

/** Later days depend on the range, but are not part of this run. This prints how many the next run will detect again. */
export async function noteLaterDays({ db }: Services, range: TimeRange): Promise<void> {
  if (range.to >= ALL_TIME.to) return;
  const calendar = await Calendar.read(db, { from: daysOver(range).to, to: ALL_TIME.to });
  const stale = calendar.codes().flatMap((code) => calendar.unitsOf(code).filter(({ state }) => state === 'stale'));
  const days = setOf(stale.map(({ day }) => day)).length;
  if (days > 0)
    note(`Detection left ${counted(days, 'later day')} alone. The next run without --to examines them again.`);
}

export async function detect(services: Services, request: DetectRequest): Promise<WindowState> {
  await prepareDetection(services, request);
  const state = await runDetection(services, request);
  await noteLaterDays(services, request.range);
  return state;
}

/** What `detect` would do to the events. The labels default to the reviewers' marks. */
export function tryDetection(
  services: Services,
  request: DetectRequest,
  labels?: readonly EventLabel[],
): Promise<EventChanges> {
  return onTrial(services, async (trial) =>
    changesBy(trial.db, labels ?? (await readMarkLabels(trial.db)), async () => {
      closeWindow(await detect(trial, { ...request, alerts: false }));
      return {};
    }),
  );
}
