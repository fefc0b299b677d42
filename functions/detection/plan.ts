import { Calendar, SHUTDOWNS, type Unit, windowOf, windowsOf } from '../ledger/calendar.js';
import { failedCasts } from '../ledger/voted-hours.js';
import { chunksOf, groupBy, setOf } from '../platform/collections.js';
import type { Services } from '../platform/services.js';
import { daysOver, startOfDay, type TimeRange } from '../platform/time.js';
import { castVotes } from './votes/cast.js';

/** A lot shares its statements. This bounds its memory, by the votes that it judges in one day. */
const LOT = { weight: 400_000 };
/** Today and yesterday. A lot takes its days in order, so countries with more would keep the others' today waiting. */
const USUAL_DAYS = 2;

export interface PlanRequest {
  readonly range: TimeRange;
  /** Whether units and casts that failed with their present inputs get another try. */
  readonly retry: boolean;
  /** Countries that get a lot of their own, and those that are left out. Default: none. */
  readonly alone?: readonly string[];
  readonly without?: readonly string[];
}

export interface Plan {
  readonly lots: readonly (readonly string[])[];
  readonly shutdowns: boolean;
  /** Days, whatever the number of countries that are stale or have failed on each. */
  readonly remaining: number;
  readonly failed: number;
}

const countDays = (units: readonly Unit[]): number => new Set(units.map(({ day }) => day)).size;

/** Brings tier 3 up to date, and deals the countries that have a stale day into lots. */
export async function plan(services: Services, { range, retry, alone = [], without = [] }: PlanRequest): Promise<Plan> {
  const { db } = services;
  const days = daysOver(range);
  const retried = retry ? await failedCasts(db, days) : [];
  const uncast = await castVotes(services, windowsOf(range), setOf(retried.map(({ hour }) => hour)));
  const [calendar, casts] = await Promise.all([Calendar.read(db, range), failedCasts(db, days)]);
  await db.insert(
    'ledger_days',
    calendar.confirmed.map((record) => ({ ...record, step: 'detect' })),
  );
  // The newest hours are cast first, so the days whose window is whole need not wait for the rest.
  const newestUncast = uncast[0] ?? -Infinity;
  const states = groupBy(calendar.units(), (unit) =>
    without.includes(unit.probe_cc) && calendar.stateOf(unit) !== 'done' ? 'failed' : calendar.stateOf(unit),
  );
  const [stale = [], failed = []] = [states.get('stale'), states.get('failed')];
  const ready = [...stale, ...(retry ? failed : [])].filter(({ day }) => windowOf(day).from > newestUncast);
  const countries = [...groupBy(ready, ({ probe_cc }) => probe_cc)]
    .filter(([probe_cc]) => probe_cc !== SHUTDOWNS && !without.includes(probe_cc))
    .map(([probe_cc, units]) => ({
      probe_cc,
      isBehind: units.length > USUAL_DAYS,
      weight: Math.max(...units.map((unit) => calendar.votesToJudge(unit))),
    }))
    .sort((a, b) => b.weight - a.weight);
  const hasFailed = new Set(failed.map(({ probe_cc }) => probe_cc));
  const dealt = groupBy(countries, ({ probe_cc, isBehind }) =>
    alone.includes(probe_cc) || hasFailed.has(probe_cc) ? 'alone' : isBehind ? 'behind' : 'usual',
  );
  const lots = [
    ...chunksOf(dealt.get('usual') ?? [], LOT, ({ weight }) => weight),
    ...chunksOf(dealt.get('behind') ?? [], LOT, ({ weight }) => weight),
    ...chunksOf(dealt.get('alone') ?? [], { count: 1 }),
  ];
  return {
    lots: lots.map((lot) => lot.map(({ probe_cc }) => probe_cc)),
    shutdowns: ready.some(({ probe_cc }) => probe_cc === SHUTDOWNS) && !without.includes(SHUTDOWNS),
    remaining: countDays([
      ...stale,
      ...(retry ? failed : []),
      ...uncast.map((hour) => ({ probe_cc: '', day: startOfDay(hour) })),
    ]),
    failed: countDays([...(retry ? [] : failed), ...casts]),
  };
}
