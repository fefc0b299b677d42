import {
  addressOf,
  arrivalOf,
  type Outcome,
  OUTCOME_LAYERS,
  stepSecondsOf,
  uidOf,
  type Visit,
} from '../../cli/synthetic/measurement.js';
import { hexOf } from '../../cli/synthetic/random.js';
import { checksumHours } from '../../functions/ledger/hours.js';
import type { Database } from '../../functions/platform/database/database.js';
import { ALL_TIME, HOUR, type Seconds, startOfHour, stepsOf, toIso } from '../../functions/platform/time.js';
import type { Load, Scenario } from './scenario.js';

// A short cut past tiers 1 and 2, for tuning and for tests of the later tiers.

const LAYERS = ['dns', 'tcp', 'tls', 'http'] as const;
const FAILURES: Partial<Record<Outcome, string>> = {
  dns_nxdomain: 'dns_nxdomain_error',
  tcp_timeout: 'generic_timeout_error',
  tls_reset: 'connection_reset',
  tls_timeout: 'generic_timeout_error',
  http_reset: 'connection_reset',
  site_down: 'generic_timeout_error',
};

function scoresOf({ outcome, controlFailed, url }: Visit): object {
  const downAt = outcome === 'site_down' ? 'tcp' : outcome === 'server_refusal' ? 'http' : undefined;
  const failedAt = OUTCOME_LAYERS[outcome] ?? downAt;
  const scores: Record<string, unknown> = {};
  for (const layer of LAYERS.filter((each) => each !== 'tls' || url.startsWith('https:'))) {
    if (layer !== failedAt) {
      scores[`${layer}_ok`] = 1;
      continue;
    }
    scores[`top_${layer}_failure`] = FAILURES[outcome];
    if (!controlFailed || outcome.endsWith('blockpage')) scores[`${layer}_${downAt ? 'down' : 'blocked'}`] = 0.9;
    break;
  }
  if (outcome.endsWith('blockpage')) scores.mechanism = 'http.blockpage';
  if (outcome === 'dns_injection' && !controlFailed) scores.mechanism = 'dns.injection.bogon';
  if (outcome === 'server_refusal') scores.mechanism = 'http.server_refusal';
  return scores;
}

/** The visit as a row of tier 2, and of `measurements`. */
export function tier2Row(visit: Visit): Record<string, unknown> {
  const { probe, time, sessionStart = time } = visit;
  const measurement_uid = uidOf(visit);
  const step = Math.round(stepSecondsOf(visit) * 1000);
  const row: Record<string, unknown> = {
    measurement_uid,
    measurement_id: measurement_uid.slice(-16),
    measurement_start_time: toIso(time),
    arrival_time: arrivalOf(visit),
    arrival_precision: 'instant',
    domain: new URL(visit.url).hostname,
    input: visit.url,
    address: addressOf(visit),
    test_name: 'web_connectivity',
    probe_id: probe.sendsId ? hexOf(probe.name) : '',
    session_id: `${probe.name}/${sessionStart}`,
  };
  // Spreading these into the literal takes several times as long.
  return Object.assign(row, probe, scoresOf(visit), visit.outcome === 'ok' && { handshake_ms: step, fetch_ms: step });
}

/** Writes the rows as tiers 1 and 2 would, with the record that their hours were listed. */
export async function insertRows(
  db: Database,
  rows: readonly object[],
  loads: readonly Load[] = [],
  hours?: readonly Seconds[],
): Promise<void> {
  await db.insert('analysis_web_measurement', rows);
  if (loads.length > 0) await db.insert('measurements', rows);
  const listings = loads.flatMap(({ countries = [''], ...range }) =>
    stepsOf(range, HOUR).flatMap((arrival_hour) => countries.map((probe_cc) => ({ arrival_hour, probe_cc }))),
  );
  await db.insert('ledger_listings', listings);
  await checksumHours(db, hours?.length ? hours : ALL_TIME);
}

/** What the fingerprints of the scenario make of a blockpage. */
export function judgedRow(visit: Visit, { newFingerprint }: Scenario): object | undefined {
  const isKnown = newFingerprint !== undefined && visit.time >= newFingerprint.from;
  if (visit.outcome === 'http_blockpage' && visit.probe.probe_cc !== 'XC') return undefined;
  const outcome = visit.outcome === 'subtle_blockpage' && !isKnown ? 'ok' : visit.outcome;
  return { ...tier2Row({ ...visit, outcome }), fingerprints_snapshot: isKnown ? 'second' : 'first' };
}

/** Loads what arrived in these stretches. */
export function loadTier2(db: Database, scenario: Scenario, loads: readonly Load[]): Promise<void> {
  const arrived = scenario.visits.filter((visit) =>
    loads.some(
      ({ from, to, countries }) =>
        arrivalOf(visit) >= from && arrivalOf(visit) < to && (countries?.includes(visit.probe.probe_cc) ?? true),
    ),
  );
  return insertRows(
    db,
    arrived.flatMap((visit) => judgedRow(visit, scenario) ?? []),
    loads,
    [...new Set(arrived.map(({ time }) => startOfHour(time)))],
  );
}
