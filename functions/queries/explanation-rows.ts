import { LAYERS } from '../../rules/rule.js';
import { isCountedSql } from '../ledger/set-aside.js';
import { hourParams } from '../ledger/steps.js';
import { sql } from '../platform/assets.js';
import type { Database } from '../platform/database/database.js';
import type { AnalysisHistoryRow, AnalysisWebMeasurementRow } from '../platform/rows/analysis.js';
import type { MeasurementsRow, ObsWebCtrlRow, ObsWebRow } from '../platform/rows/observations.js';
import type { ReferenceSnapshotsRow } from '../platform/rows/reference.js';
import { type Seconds, startOfHour } from '../platform/time.js';
import { MIDDLEBOX_COLUMNS, type MiddleboxRow } from './explanation-middlebox.js';

// Columns are listed by name, so that nothing which identifies a probe is shown by accident.
const FACTS = [
  'measurement_uid',
  'measurement_start_time',
  'report_id',
  'input',
  'test_name',
  'test_version',
  'software_name',
  'software_version',
  'probe_cc',
  'probe_asn',
] as const;

const ENDPOINT = [
  'hostname',
  'ip',
  'port',
  'ip_asn',
  'ip_as_org_name',
  'ip_is_bogon',
  'redirect_depth',
  'tags',
  'dns_engine',
  'dns_query_type',
  'dns_answer',
  'dns_failure',
  'tcp_success',
  'tcp_failure',
  'tls_server_name',
  'tls_outer_server_name',
  'tls_is_certificate_valid',
  'tls_failure',
  'tls_end_entity_certificate_issuer_common_name',
  'http_request_url',
  'http_failure',
  'http_response_status_code',
  'http_response_body_length',
  'http_response_body_is_truncated',
  'http_response_header_location',
  'http_title',
  'http_fingerprints',
  'target_protocol',
  'target_failure',
] as const;

const CONTROL = [
  'hostname',
  'ip',
  'port',
  'ip_asn',
  'dns_success',
  'dns_failure',
  'tcp_success',
  'tcp_failure',
  'tls_success',
  'tls_failure',
  'http_request_url',
  'http_failure',
  'http_response_status_code',
  'http_response_body_length',
  'http_title',
] as const;

const VANTAGE = ['probe_as_org_name', 'resolver_asn', 'resolver_as_org_name', 'probe_analysis'] as const;

export const EARLIER = [
  'target',
  'verdict',
  'mechanism',
  'rule_set',
  'fingerprints_snapshot',
  ...LAYERS.map((layer) => `top_${layer}_rule_id` as const),
] as const;

export type MeasurementFacts = Pick<MeasurementsRow, (typeof FACTS)[number]>;
export type Endpoint = Pick<ObsWebRow, (typeof ENDPOINT)[number]>;
export type ControlRow = Pick<ObsWebCtrlRow, (typeof CONTROL)[number]>;
/** From where it was measured, and the probe's own verdict. */
export type Vantage = Pick<ObsWebRow, (typeof VANTAGE)[number]>;
export type MatchedFingerprint = { readonly name: string; readonly scope: string };
export type SnapshotUsed = Pick<ReferenceSnapshotsRow, 'reference_set' | 'snapshot_id' | 'revision' | 'valid_from'>;

export interface EarlierVerdict extends Pick<AnalysisHistoryRow, (typeof EARLIER)[number]> {
  /** Null if it was imported. */
  readonly scored_at: string | null;
}

/** How often each step worked and failed for test helpers. */
export interface HourControlRow {
  readonly hostname: string;
  /** The first 20 in order. */
  readonly addresses: readonly string[];
  readonly dns_ok: number;
  readonly dns_failed: number;
  readonly tcp_ok: number;
  readonly tcp_failed: number;
  readonly tls_ok: number;
  readonly tls_failed: number;
}

/** The rows that an explanation shows as they are. */
export interface Evidence {
  readonly endpoints: readonly Endpoint[];
  /** What the measurement's own test helper saw. */
  readonly control: readonly ControlRow[];
  /** Why the probe got no answer from its helper. */
  readonly control_failure: string | null;
  /** What all test helpers saw of the same hostnames in its hour. */
  readonly hour_control: readonly HourControlRow[];
  readonly snapshots: readonly SnapshotUsed[];
  readonly vantage: Vantage | null;
  /** Those that matched its pages. Only some scopes are of blockpages. */
  readonly fingerprints: readonly MatchedFingerprint[];
}

export interface MeasurementRows extends Evidence {
  readonly facts: MeasurementFacts | undefined;
  /** When it was read. */
  readonly is_supported: boolean;
  readonly middlebox: MiddleboxRow | undefined;
  readonly judged: AnalysisWebMeasurementRow[];
  readonly history: EarlierVerdict[];
}

const OF_MEASUREMENT = `measurement_start_time >= toDateTime({second:UInt32})
  AND measurement_start_time < toDateTime({second:UInt32} + 1) AND measurement_id = {measurement_id:String}`;

/** An imported measurement has no observations. */
function vantageOf([row]: readonly AnalysisWebMeasurementRow[]): Vantage | null {
  if (!row) return null;
  const { probe_as_org_name, resolver_asn, top_probe_analysis } = row;
  return { probe_as_org_name, resolver_asn, resolver_as_org_name: '', probe_analysis: top_probe_analysis };
}

/** All that tiers 1 and 2 hold of one measurement. */
export async function readRows(
  db: Database,
  place: { measurement_id: string; second: Seconds },
): Promise<MeasurementRows> {
  const select = <Row>(table: string, columns: readonly string[], order: string): Promise<Row[]> =>
    db.query(`SELECT ${columns.join(', ')} FROM ${table} FINAL WHERE ${OF_MEASUREMENT} ORDER BY ${order}`, place);
  const scoredAt = 'if(row_version = 0, NULL, toDateTime(intDiv(row_version, 1000000))) AS scored_at';
  const [[measured], [support], [middlebox], judged, history, endpoints, control, [observed]] = await Promise.all([
    select<MeasurementFacts>('measurements', FACTS, 'measurement_uid'),
    select<Pick<MeasurementsRow, 'is_supported' | 'control_failure'>>(
      'measurements',
      ['is_supported', 'control_failure'],
      'measurement_uid',
    ),
    select<MiddleboxRow>('obs_http_middlebox', MIDDLEBOX_COLUMNS, 'measurement_uid'),
    select<AnalysisWebMeasurementRow>('analysis_web_measurement', ['*'], 'target'),
    select<EarlierVerdict>('analysis_history', [...EARLIER, scoredAt], 'row_version DESC'),
    select<Endpoint>('obs_web', ENDPOINT, 'observation_idx'),
    select<ControlRow>('obs_web_ctrl', CONTROL, 'observation_idx'),
    select<Vantage>('obs_web', VANTAGE, 'probe_analysis, observation_idx LIMIT 1'),
  ]);
  const hostnames = [...new Set(endpoints.flatMap(({ hostname }) => hostname ?? []))].slice(0, 100);
  const ids = judged.map((row) => row.fingerprints_snapshot);
  const names = endpoints.flatMap(({ http_fingerprints }) => http_fingerprints);
  const [facts, hour_control, snapshots, fingerprints] = await Promise.all([
    measured ?? select<MeasurementFacts>('analysis_web_measurement', FACTS, 'target').then(([row]) => row),
    db.query<HourControlRow>(sql('analysis/hour_control', { is_counted: isCountedSql() }), {
      ...hourParams([startOfHour(place.second)]),
      hostnames,
    }),
    db.query<SnapshotUsed>(sql('analysis/snapshots_used'), { ids }),
    names.length > 0 ? db.query<MatchedFingerprint>(sql('queries/fingerprint_scopes'), { ids, names }) : [],
  ]);
  return {
    facts,
    is_supported: support?.is_supported !== 0,
    control_failure: support?.control_failure ?? null,
    middlebox,
    judged,
    history,
    endpoints,
    control,
    hour_control,
    snapshots,
    vantage: observed ?? vantageOf(judged),
    fingerprints,
  };
}
