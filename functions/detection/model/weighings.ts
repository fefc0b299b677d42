import { groupBy, setOf } from '../../platform/collections.js';
import type { EventDetectorWeighingsRow } from '../../platform/rows/detection.js';
import type { Seconds } from '../../platform/time.js';
import type { Place } from './country.js';
import type { Verdict } from './judge.js';

type Columns = 'target' | 'kind' | 'symptom' | 'asns' | 'baseline' | 'evidence' | 'threshold';

/** What was made of a target's failures in one hour, kept for `oonipipe why`. */
export interface Weighing extends Pick<EventDetectorWeighingsRow, Columns>, Pick<Verdict, 'scopes'> {
  readonly hour: Seconds;
  readonly onset: Seconds;
}

/** For each target that has just failed, the first verdict that names it. */
export function weighingsOf(
  verdicts: readonly Verdict[],
  failed: ReadonlyMap<Place, unknown>,
  hour: Seconds,
): Weighing[] {
  const weighings = new Map<string, Weighing>();
  for (const { kind, scopes, found, cost: threshold } of verdicts)
    for (const [{ target }, members] of groupBy(found.members, ({ place }) => place.site)) {
      if (weighings.has(target) || !members.some(({ place }) => failed.has(place))) continue;
      const [[{ symptom, failures }], { onset, evidence }] = [members, found];
      const [asns, baseline] = [setOf(members.map(({ place }) => place.network.probe_asn)), failures[0]?.baseline ?? 0];
      weighings.set(target, { target, hour, kind, symptom, asns, onset, baseline, evidence, threshold, scopes });
    }
  return [...weighings.values()];
}
