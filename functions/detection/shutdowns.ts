import { DETECTION } from '../../rules/detection.js';
import { type CoveredHour, isLoaded, readCoverage } from '../ledger/coverage.js';
import { windowOf } from '../ledger/detected-days.js';
import type { Database } from '../platform/database/database.js';
import { DAY, HOUR, type Seconds, type TimeRange } from '../platform/time.js';
import type { EpisodeRow } from './candidates.js';
import { groupBy, sumOf } from './collections.js';
import type { Report } from './ooni-rows.js';
import { rangeOf } from './read-votes.js';
import { type Counts, findReturn, findSilences, type Volume } from './silence.js';
import { statement } from './statements.js';

const { evidence, endEvidence, leastSessionsPerHour, leastBaselineHours } = DETECTION.shutdown;
const FEWEST_DEVICES = 3;

/** Parallel lists, with an entry for each hour that has sessions. */
interface NetworkSessions {
  readonly probe_cc: string;
  readonly probe_asn: number;
  readonly hours: readonly Seconds[];
  readonly counts: readonly number[];
  /** A few hashes of probe ids or, for want of them, of kinds of device. */
  readonly devices: readonly (readonly number[])[];
  /** Whether every session had a probe id. */
  readonly named: readonly number[];
}

function countsOf(networks: readonly NetworkSessions[], { from, to }: TimeRange): Counts {
  const sums = new Float64Array((to - from) / HOUR);
  for (const { hours, counts } of networks) {
    for (const [index, hour] of hours.entries()) {
      const place = (hour - from) / HOUR;
      if (place >= 0 && place < sums.length) sums[place] = (sums[place] ?? 0) + (counts[index] ?? 0);
    }
  }
  return sums;
}

/** One volunteer who switches a probe off is no shutdown. */
function hasManyProbes(networks: readonly NetworkSessions[], { from, to }: TimeRange): boolean {
  const hours = networks.flatMap((network) =>
    network.hours.flatMap((hour, index) => (hour >= from && hour < to ? [{ network, index }] : [])),
  );
  const devices = hours.flatMap(({ network, index }) =>
    (network.devices[index] ?? []).map((device) => `${network.probe_asn}/${device}`),
  );
  const crowded = hours.filter(({ network, index }) => (network.counts[index] ?? 0) >= 3 && !network.named[index]);
  return new Set(devices).size >= FEWEST_DEVICES || crowded.length >= 0.1 * hours.length;
}

interface Place {
  readonly day: Seconds;
  readonly probe_cc: string;
  /** Zero for the whole country. */
  readonly probe_asn: number;
  readonly networks: readonly NetworkSessions[];
}

function reportsOf({ day, probe_cc, probe_asn, networks }: Place, volume: Volume): Report[] {
  const { from } = windowOf(day);
  const timeOf = (hour: number): Seconds => from + hour * HOUR;
  const scope = probe_asn === 0 ? 'country' : 'network';
  const blank = { targets: [], layers: [], mechanisms: [], witness_before: '', witness_during: '', witness_after: '' };
  const common = {
    ...blank,
    day,
    probe_cc,
    probe_asn,
    scope,
    subject: '',
    site: '',
    share_before: 0,
    last_clear_at: null,
  };

  const reports = findSilences(volume)
    .filter(({ start }) => hasManyProbes(networks, { from, to: timeOf(start) }))
    .map(({ start, declared, last, end, expected, seen, evidence: sum }): Report => {
      const active = networks.filter(({ hours }) => hours.some((hour) => hour >= from && hour < timeOf(start)));
      const row: EpisodeRow = {
        ...common,
        kind: 'shutdown',
        has_onset: true,
        started_at: timeOf(start),
        detected_at: timeOf(declared + 1),
        last_seen_at: timeOf(last),
        ended_at: end ? timeOf(end.start) : null,
        end_detected_at: end ? timeOf(end.declared + 1) : null,
        asns: active.map((network) => network.probe_asn),
        n_observers: Math.round(expected - seen),
        share_during: 1 - seen / expected,
        evidence: sum,
      };
      const onset = { sum, threshold: evidence };
      return {
        row,
        trace: { signals: ['shutdown'], onset, end: end && { sum: end.evidence, threshold: endEvidence }, votes: [] },
      };
    });

  // The onset of a long shutdown has left the window, or is too near its start to be found again.
  const back = reports.length === 0 ? findReturn(volume) : undefined;
  if (back) {
    const row: EpisodeRow = {
      ...common,
      kind: 'unconfirmed',
      has_onset: false,
      started_at: from,
      detected_at: timeOf(back.declared + 1),
      last_seen_at: timeOf(back.start - 1),
      ended_at: timeOf(back.start),
      end_detected_at: timeOf(back.declared + 1),
      asns: [],
      n_observers: 0,
      share_during: 0,
      evidence: 0,
    };
    reports.push({ row, trace: { signals: [], onset: { sum: 0, threshold: 0 }, votes: [] } });
  }
  return reports.filter(({ row }) => (row.end_detected_at ?? row.detected_at) > day + DAY - DETECTION.reportDays * DAY);
}

function shutdownsOn(day: Seconds, sessions: readonly NetworkSessions[], coverage: readonly CoveredHour[]): Report[] {
  const window = windowOf(day);
  const world = countsOf(sessions, window);
  return [...groupBy(sessions, (network) => network.probe_cc)].flatMap(([probe_cc, ofCountry]) => {
    const loaded = new Set(
      coverage.filter((hour) => isLoaded(hour, probe_cc)).map(({ hour }) => (hour - window.from) / HOUR),
    );
    const places = [
      { day, probe_cc, probe_asn: 0, networks: ofCountry },
      ...ofCountry.map((network) => ({ day, probe_cc, probe_asn: network.probe_asn, networks: [network] })),
    ];
    return places.flatMap((place) => {
      const counts = countsOf(place.networks, window);
      if (sumOf(counts, (count) => count) < (leastSessionsPerHour * leastBaselineHours) / 2) return [];
      return reportsOf(place, {
        own: counts.map((count, hour) => (loaded.has(hour) ? count : NaN)),
        others: world.map((count, hour) => count - (counts[hour] ?? 0)),
        mayRestWeekly: place.probe_asn !== 0,
      });
    });
  });
}

/** The shutdowns that each of these days reports. */
export async function findShutdowns(db: Database, days: readonly Seconds[]): Promise<Report[]> {
  const range = rangeOf(days);
  const coverage = await readCoverage(db, range);
  if (coverage.length < leastBaselineHours) return [];
  const sessions = await db.query<NetworkSessions>(statement('sessions'), { ...range });
  return days.flatMap((day) => shutdownsOn(day, sessions, coverage));
}
