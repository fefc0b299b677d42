import { z } from 'zod';
import { THRESHOLDS, type Thresholds } from '../../rules/detection.js';
import { setOf } from '../platform/collections.js';
import { type Database, takeVersion } from '../platform/database/database.js';
import { ALL_TIME, daysOver, type Seconds, type TimeRange } from '../platform/time.js';

/** Far above any useful cost. Some costs divide others, so none may be near zero. */
const threshold = z.number().min(0.1).max(1e6).optional();

const NAMES = Object.keys(THRESHOLDS);

/** The thresholds that a file names, less those that it leaves at their default. */
export const thresholdsSchema = z
  .strictObject(Object.fromEntries(NAMES.map((name) => [name, threshold])), {
    error: (issue) =>
      issue.code === 'unrecognized_keys'
        ? `There is no threshold ${issue.keys.join(', ')}. There are: ${NAMES.join(', ')}`
        : undefined,
  })
  .transform((given): Partial<Thresholds> =>
    Object.fromEntries(
      Object.entries(THRESHOLDS).flatMap(([name, usual]) =>
        (given[name] ?? usual) === usual ? [] : [[name, given[name]]],
      ),
    ),
  );

/** The thresholds that differ from the defaults on some whole days. */
export interface Override extends TimeRange {
  readonly thresholds: Partial<Thresholds>;
}

/** The overrides in force within a range, oldest days first. They do not overlap, and none is empty. */
export async function readOverrides(db: Database, range: TimeRange = ALL_TIME): Promise<Override[]> {
  const chosen = await db.query<Override>(
    'SELECT toUInt32(since) AS `from`, toUInt32(until) AS `to`, thresholds FROM detector_overrides ORDER BY row_version',
  );
  const edges = setOf(chosen.flatMap(({ from, to }) => [from, to]));
  return edges
    .slice(1)
    .map((to, index) => ({ from: edges[index] ?? to, to, thresholds: overridesOn(chosen, edges[index] ?? to) }))
    .filter(({ from, to, thresholds }) => from < range.to && to > range.from && Object.keys(thresholds).length > 0);
}

export function overridesOn(overrides: readonly Override[], day: Seconds): Partial<Thresholds> {
  return overrides.findLast(({ from, to }) => from <= day && day < to)?.thresholds ?? {};
}

/** Makes some thresholds those of the days that a range overlaps, in place of any earlier choice. Those days are then stale. */
export async function adoptOverride(db: Database, { thresholds, ...range }: Override): Promise<void> {
  const { from: since, to: until } = daysOver(range);
  await db.insert('detector_overrides', [{ since, until, thresholds, row_version: await takeVersion(db) }]);
}
