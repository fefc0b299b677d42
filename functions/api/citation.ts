import { DETECTOR } from '../ledger/calendar.js';
import { type Override, readOverrides } from '../ledger/overrides.js';
import type { Database } from '../platform/database/database.js';
import { ALL_TIME, type TimeRange, toIso } from '../platform/time.js';
import { longDate, readableTime, shortList } from '../queries/claims/format.js';
import type { Provenance } from './cells.js';

function named(ids: readonly string[], blank: string): string {
  return (
    shortList(
      [...new Set(ids)].sort().map((id) => id || blank),
      5,
    ) || 'none'
  );
}

function overrideText({ from, to, thresholds }: Override): string {
  const values = Object.entries(thresholds).map(([name, value]) => `${name} = ${value}`);
  const days = [from > ALL_TIME.from && ` from ${longDate(from)}`, to < ALL_TIME.to && ` before ${longDate(to)}`];
  return `${values.join(', ')}${days.filter(Boolean).join(' and')}`;
}

/** The citation under a chart. It names the range and the versions that are needed to reproduce the numbers. */
export async function citationOf(
  db: Database,
  { from, to }: TimeRange,
  sources: readonly Provenance[],
): Promise<string> {
  // Detection carries state from day to day, so overrides of earlier days also affect this range.
  const overrides = (await readOverrides(db, { from: ALL_TIME.from, to })).map(overrideText);
  const detector = [DETECTOR.slice(0, 8), ...overrides].join('; ');
  const rules = named(
    sources.flatMap(({ rule_sets }) => rule_sets),
    'unknown (imported rows)',
  );
  const snapshots = named(
    sources.flatMap((source) => source.snapshots),
    'none',
  );
  const period = `${readableTime(toIso(from))} to ${readableTime(toIso(to))}`;
  return `Source: OONI measurements (ooni.org), analysed by oonipipe. ${period}. Rule set ${rules}. Fingerprints ${snapshots}. Detector ${detector}.`;
}
