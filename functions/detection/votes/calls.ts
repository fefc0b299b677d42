import { DETECTION } from '../../../rules/detection.js';
import { compare, entryOf, setOf } from '../../platform/collections.js';
import { HOUR, type Seconds, startOfHour } from '../../platform/time.js';

const SCREEN = DETECTION.screen;

type Sighting = readonly [time: Seconds, service_id: string];

/** What the screen found on a network, or with AS 0 in a country. */
export interface ScopeRow {
  readonly probe_cc: string;
  readonly probe_asn: number;
  /** A hash of the two. */
  readonly scope_id: string;
  readonly bursts: readonly Sighting[];
  readonly strays: readonly Sighting[];
  /** The hours in which its retests are worth a look. */
  readonly repeating: readonly Seconds[];
}

export interface RetestRow extends Pick<ScopeRow, 'probe_cc' | 'probe_asn'> {
  readonly repeats: readonly Sighting[];
  readonly lapses: readonly Seconds[];
}

export interface AddressRow {
  readonly probe_cc: string;
  readonly address: string;
  readonly times: readonly Seconds[];
  readonly services: readonly [service_id: string, firstSeen: Seconds, firstFailed: Seconds][];
}

/** A run of repeated failures: when they were, and when targets that had just failed worked again meanwhile. */
interface Retests {
  readonly repeats: ReadonlySet<Seconds>;
  readonly lapses: readonly Seconds[];
}

/** What is worth reading for one hour of a country. It follows from the votes up to the end of the hour. */
export interface Call {
  readonly services: Set<string>;
  readonly strays: { readonly service_id: string; readonly probe_asn: number }[];
  /** By network, and under 0 for the country. */
  readonly retests: Map<number, Retests>;
  /** Those whose sites are all among the services. */
  readonly addresses: string[];
}

export function emptyCall(): Call {
  return { services: new Set(), strays: [], retests: new Map(), addresses: [] };
}

/** For each hour: the repeats, so far, of the runs of retests in which they outweigh the lapses as an onset would. */
function runsOfRepeats({ repeats, lapses }: RetestRow): Map<Seconds, Sighting[]> {
  const retests = [...lapses.map((time): Sighting => [time, '']), ...repeats].sort(([a], [b]) => a - b);
  const hours = new Map<Seconds, Set<Sighting[]>>();
  let [sum, peak, run] = [0, 0, [] as Sighting[]];
  for (const [time, service_id] of retests) {
    sum = Math.max(0, sum + (service_id ? SCREEN.surprise : -SCREEN.lapse));
    peak = Math.max(peak, sum);
    if (sum === 0) [peak, run] = [0, []];
    if (service_id) run.push([time, service_id]);
    if (service_id && peak >= SCREEN.onset) entryOf(hours, startOfHour(time), () => new Set()).add(run);
  }
  return new Map([...hours].map(([hour, runs]) => [hour, [...runs].flat().filter(([time]) => time < hour + HOUR)]));
}

/** The calls of one country, by the start of their hour. */
export function callsOf(
  scopes: readonly ScopeRow[],
  retests: readonly RetestRow[],
  addresses: readonly AddressRow[],
): Map<Seconds, Call> {
  const calls = new Map<Seconds, Call>();
  const callAt = (time: Seconds): Call => entryOf(calls, startOfHour(time), emptyCall);
  for (const { probe_asn, bursts, strays } of scopes) {
    for (const [time, service_id] of bursts) callAt(time).services.add(service_id);
    for (const [time, service_id] of strays) callAt(time).strays.push({ service_id, probe_asn });
  }
  const repeating = new Map(scopes.map((scope) => [scope.probe_asn, scope.repeating]));
  for (const scope of retests) {
    for (const [hour, repeats] of runsOfRepeats(scope)) {
      if (!repeating.get(scope.probe_asn)?.includes(hour)) continue;
      const call = callAt(hour);
      for (const [, service_id] of repeats) call.services.add(service_id);
      const lapses = scope.lapses.filter((time) => time >= (repeats[0]?.[0] ?? 0) && time < hour + HOUR);
      call.retests.set(scope.probe_asn, { repeats: new Set(repeats.map(([time]) => time)), lapses });
    }
  }
  for (const { address, times, services } of addresses.toSorted((a, b) => compare(a.address, b.address))) {
    for (const hour of setOf(times.map(startOfHour))) {
      const seen = services.filter(([, firstSeen]) => firstSeen < hour + HOUR);
      const failed = seen.filter(([, , firstFailed]) => firstFailed > 0 && firstFailed < hour + HOUR);
      if (failed.length < SCREEN.addressSites || seen.length > SCREEN.mostAddressSites) continue;
      const call = callAt(hour);
      call.addresses.push(address);
      for (const [service_id] of seen) call.services.add(service_id);
    }
  }
  return calls;
}
