import { type TimeRange, toIso } from '../platform/time.js';
import { readableTime, shortList } from '../queries/claims/format.js';
import type { Provenance } from './cells.js';

function named(ids: readonly string[], blank: string): string {
  return (
    shortList(
      [...new Set(ids)].sort().map((id) => id || blank),
      5,
    ) || 'none'
  );
}

/** The line that says where a chart's numbers come from, and with which they can be made again. */
export function citationOf({ from, to }: TimeRange, sources: readonly Provenance[]): string {
  const rules = named(
    sources.flatMap(({ rule_sets }) => rule_sets),
    'unknown (imported rows)',
  );
  const snapshots = named(
    sources.flatMap((source) => source.snapshots),
    'none',
  );
  const period = `${readableTime(toIso(from))} to ${readableTime(toIso(to))}`;
  return `Source: OONI measurements (ooni.org), analysed by oonipipe. ${period}. Rule set ${rules}. Fingerprints ${snapshots}.`;
}
