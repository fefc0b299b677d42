import type { EventDetectorChangepointsRow, EventDetectorCusumsRow } from '../platform/rows/detection.js';
import { DAY, HOUR, type Seconds, startOfHour, toIso } from '../platform/time.js';
import { notable } from './attribution.js';
import type { EpisodeRow, ScannedSeries } from './candidates.js';
import { type Alarm, votesOf } from './scan.js';
import type { Vote } from './vote.js';

// The two tables of OONI's detector, which name a signal for each layer, and two for DNS.

// OONI's columns of time are DateTime64, in which a number would mean milliseconds, so those are written as text.
export type ChangepointRow = Partial<EventDetectorChangepointsRow<Seconds | string>>;
export type CusumRow = Partial<EventDetectorCusumsRow<Seconds | string>>;

const SIGNALS = ['dns_isp_blocked', 'dns_other_blocked', 'tcp_blocked', 'tls_blocked', 'http_blocked'] as const;

const LATER_SIGNALS = new Map(['tcp', 'tls', 'http'].map((layer) => [layer, `${layer}_blocked`]));
const STATE_COLUMNS = SIGNALS.map((signal) => ({
  signal,
  state: `${signal}_current_state`,
  rise: `${signal}_s_pos`,
  fall: `${signal}_s_neg`,
  change: `${signal}_last_change`,
  changedAt: `${signal}_last_ts`,
}));

function signalOf({ of }: Vote): string {
  if (of.layer === 'dns') return of.usesIspResolver ? 'dns_isp_blocked' : 'dns_other_blocked';
  return LATER_SIGNALS.get(of.layer) ?? '';
}

/** The columns that describe the votes of one hour. */
function hourColumns(votes: readonly Vote[], ts: Seconds): ChangepointRow {
  const all = votes.filter((vote) => startOfHour(vote.time) === ts);
  const isp = all.filter((vote) => vote.of.usesIspResolver).length;
  const shares = SIGNALS.map((signal) => {
    const among = signal === 'dns_isp_blocked' ? isp : signal === 'dns_other_blocked' ? all.length - isp : all.length;
    return [signal, among === 0 ? null : all.filter((vote) => signalOf(vote) === signal).length / among];
  });
  return {
    count: all.length,
    count_isp_resolver: isp,
    count_other_resolver: all.length - isp,
    ...Object.fromEntries(shares),
  };
}

/** What a changepoint says that its episode's row does not. */
export interface Trace {
  readonly signals: readonly string[];
  readonly onset: Pick<Alarm, 'sum' | 'threshold'>;
  readonly end?: Pick<Alarm, 'sum' | 'threshold'>;
  /** Those of the day. */
  readonly votes: readonly Vote[];
}

export interface Report {
  readonly row: EpisodeRow;
  readonly trace: Trace;
}

export function signalsOf(votes: readonly Vote[]): string[] {
  return notable(votes, signalOf);
}

/** The changes of an episode that were declared on the day of its row. What is explained otherwise has none. */
export function changepointsOf({ row, trace: { signals, onset, end, votes } }: Report): ChangepointRow[] {
  const { day, probe_cc, probe_asn, scope, subject: domain, kind } = row;
  if (!['blocking', 'shutdown', 'standing'].includes(kind)) return [];
  const changes: (ChangepointRow & { ts: Seconds })[] = [];
  if (row.has_onset) {
    const change = { change_dir: 1, current_state: 'ok', s_pos: onset.sum, s_neg: 0, h: onset.threshold };
    changes.push({ ...change, ts: row.detected_at - HOUR, changed_at: row.started_at, witness: row.witness_during });
  }
  if (end && row.ended_at !== null && row.end_detected_at !== null) {
    const change = { change_dir: -1, current_state: 'blk', s_pos: 0, s_neg: end.sum, h: end.threshold };
    changes.push({ ...change, ts: row.end_detected_at - HOUR, changed_at: row.ended_at, witness: row.witness_after });
  }
  return changes
    .filter(({ ts }) => ts >= day && ts < day + DAY)
    .flatMap((change) => {
      const common = { day, probe_cc, probe_asn, scope, domain, ...hourColumns(votes, change.ts), ...change };
      return signals.map((block_type) => ({ ...common, ts: toIso(change.ts), block_type }));
    });
}

/** The state of a series at the end of a day, if it is blocked or has just ceased to be. */
export function cusumOf(series: ScannedSeries, day: Seconds): CusumRow[] {
  const { probe_cc, probe_asn, subject: domain, scope, votes } = series;
  const episode = series.episodes.findLast(({ isDeclared }) => isDeclared);
  if (!episode || scope === 'site' || scope === 'refusal' || (episode.end && episode.end.alarm.at <= day)) return [];
  const signals = signalsOf(votesOf(series, episode));
  const changedAt = episode.end?.alarm.at ?? (episode.before && episode.alarm.at);
  const ts = toIso(startOfHour(votes.at(-1)?.time ?? day));
  const row: CusumRow & Record<string, unknown> = { day, probe_cc, probe_asn, domain, ts, is_blocked: !episode.end };
  for (const columns of STATE_COLUMNS) {
    const isAffected = signals.includes(columns.signal);
    row[columns.state] = isAffected && !episode.end ? 'blk' : 'ok';
    if (!isAffected) continue;
    row[columns.rise] = series.riseSum;
    row[columns.fall] = series.fallSum;
    row[columns.change] = changedAt ? (episode.end ? -1 : 1) : 0;
    row[columns.changedAt] = changedAt ? toIso(changedAt - HOUR) : null;
  }
  return [row];
}
