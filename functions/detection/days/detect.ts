import { sumBy } from 'es-toolkit';
import { Calendar, type Unit } from '../../ledger/calendar.js';
import { chunksOf, groupBy } from '../../platform/collections.js';
import { takeVersion } from '../../platform/database/database.js';
import { exceedsResourceLimit, isTransient, messageOf, TransientError } from '../../platform/errors.js';
import type { Services } from '../../platform/services.js';
import { ALL_TIME, DAY, type Seconds, startOfDay, type TimeRange } from '../../platform/time.js';
import { type Position, readPositions, writeCheckpoints } from './checkpoints.js';
import { recordDays, runPass } from './pass.js';

/** These bound the memory of a pass: the votes that it reads, and its days. */
export const AT_ONCE = { weight: 300_000, count: 92 };
const SECONDS_FOR_A_PASS = 180;

export interface Batch {
  readonly range: TimeRange;
  readonly countries: readonly string[];
  /** Whether days that failed with their present inputs get another try. */
  readonly retry: boolean;
}

/** The first of a country's days that is due. No later one can be detected before it. */
export function firstDue(units: readonly Unit[], { range, retry }: Omit<Batch, 'countries'>): Unit | undefined {
  const first = units.find(({ day, state }) => day >= startOfDay(range.from) && state !== 'done');
  return first?.state === 'stale' || retry ? first : undefined;
}

/** The days from the earliest position on that fit in one pass. The newest day gets its own, so that it has a checkpoint. */
function nextRange(calendar: Calendar, positions: readonly Position[], now: Seconds): TimeRange {
  const units = positions.flatMap(({ country, day }) =>
    calendar.unitsOf(country.probe_cc).filter((unit) => unit.day >= day),
  );
  const days = [...groupBy(units, ({ day }) => day)].sort(([a], [b]) => a - b);
  const newest = days.findLastIndex(([day]) => day <= now);
  const earlier = days.slice(0, Math.max(1, newest));
  const [taken = []] = chunksOf(earlier, AT_ONCE, ([, own]) => sumBy(own, ({ n_votes }) => n_votes));
  return { from: Math.min(...positions.map(({ day }) => day)), to: (taken.at(-1)?.[0] ?? 0) + DAY };
}

/** Tier 4 for some countries: from their checkpoints through their stale days, a pass at a time, while there is time. */
export async function detectBatch(services: Services, batch: Batch): Promise<{ days: number; changepoints: number }> {
  const { db } = services;
  const version = await takeVersion(db);
  const calendar = await Calendar.read(db, { from: ALL_TIME.from, to: batch.range.to }, batch.countries);
  const dueIn = (probe_cc: string): Unit | undefined => firstDue(calendar.unitsOf(probe_cc), batch);
  const due = new Map(
    batch.countries.flatMap((probe_cc) => dueIn(probe_cc) ?? []).map((unit) => [unit.probe_cc, unit]),
  );
  const days = new Set<Seconds>();
  let changepoints = 0;
  try {
    let waiting = due.size > 0 ? await readPositions(db, calendar, [...due.values()]) : [];
    while (waiting.length > 0 && (days.size === 0 || services.secondsLeft() > SECONDS_FOR_A_PASS)) {
      const range = nextRange(calendar, waiting, services.now());
      const positions = waiting.filter(({ day }) => day < range.to);
      const done = await runPass({ db, calendar, positions, range, version });
      const advanced = positions.flatMap((position) => {
        const { country, day: since } = position;
        const next = calendar.unitsOf(country.probe_cc).find(({ day }) => day >= range.to);
        position.day = next?.day ?? Infinity;
        return next ? { country, next, since } : [];
      });
      await writeCheckpoints(db, advanced, version);
      // If a country's next day is done, its results have not changed. A later stale day has a nearer checkpoint.
      const isBehind = ({ country: { probe_cc }, day }: Position): boolean =>
        day <= (due.get(probe_cc)?.day ?? 0) || day === dueIn(probe_cc)?.day;
      waiting = waiting.filter(isBehind);
      const known = days.size;
      for (const day of done.days) days.add(day);
      changepoints += done.changepoints;
      services.progress({ stage: 'detect', advance: days.size - known });
    }
  } catch (error) {
    if (services.signal.aborted) throw new TransientError('Detection was interrupted', { cause: error });
    // The workflow retries each country of a failed batch alone. A failure is recorded only then.
    const [only, ...others] = batch.countries;
    const unit = only && others.length === 0 && (dueIn(only) ?? due.get(only));
    if (!unit || (isTransient(error) && !exceedsResourceLimit(error))) throw error;
    services.logger.error('Detection failed', { probe_cc: only, day: unit.day, error });
    await recordDays(db, [unit], () => ({ status: 'failed', error: messageOf(error), row_version: version + 1 }));
  }
  return { days: days.size, changepoints };
}
