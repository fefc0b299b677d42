import { HOUR, type Seconds, startOfHour } from '../../platform/time.js';

/** The ways of failing that are watched apart, since none of them is a sign that another has ended. */
export const FAILURES = ['blocked', 'slow', 'refused'] as const;
export type Failure = (typeof FAILURES)[number];

/** What one observer found of one target in one hour. `sql/detection/cast_votes.sql` defines it. */
export interface Vote {
  readonly time: Seconds;
  readonly observer: number;
  /** Empty if the observer tried several pages. */
  readonly input: string;
  readonly vote: Failure | 'ok' | 'down' | 'unknown';
  readonly layer: string;
  readonly mechanism: string;
  readonly symptom: string;
  readonly probe_asn: number;
  readonly resolver_asn: number;
  readonly address: string;
  readonly took_ms: number;
  readonly observer_kind: 'probe' | 'session' | 'measurement';
  readonly software_version: string;
  readonly device: number;
  readonly rules_id: number;
  readonly fingerprints_id: number;
  readonly is_cut_off: boolean;
}

/** The votes on one target, or on one of its pages, on one network, in order of time. */
export interface Series {
  readonly service: string;
  readonly target: string;
  /** Empty for the whole target. */
  readonly input: string;
  readonly probe_asn: number;
  readonly votes: readonly Vote[];
}

export const FORGED = ['dns.forged', 'forged'];

/** The family of a mechanism. One cause gives timeouts at any layer, and one censor seldom gives two of these. */
export function symptomOf(layer: string, mechanism: string): string {
  if (mechanism === '') return layer;
  if (layer === 'dns') return mechanism.includes('injection') ? 'dns.forged' : 'dns.failed';
  if (/timeout|unreachable|throttle/.test(mechanism)) return 'timeout';
  return /blockpage|mitm|redirect/.test(mechanism) ? 'forged' : 'cut';
}

/** Whether a vote shows the absence of a failure. A slow site is not blocked. */
export function isClear({ vote }: Pick<Vote, 'vote'>, failure: Failure): boolean {
  return vote === 'ok' || (vote === 'slow' && failure !== 'slow');
}

/** Names one observer's hour, in which its votes share their luck. */
export function sessionOf({ observer, time }: Pick<Vote, 'observer' | 'time'>): string {
  return `${observer}/${startOfHour(time)}`;
}

export function endOfHour(time: Seconds): Seconds {
  return startOfHour(time) + HOUR;
}

export function countObservers(votes: readonly Pick<Vote, 'observer'>[]): number {
  return new Set(votes.map(({ observer }) => observer)).size;
}

export function countBlockpages(votes: readonly Pick<Vote, 'mechanism'>[]): number {
  return votes.filter(({ mechanism }) => mechanism.includes('blockpage')).length;
}

export function placeOf({ target, probe_asn }: Pick<Series, 'target' | 'probe_asn'>): string {
  return `${probe_asn}/${target}`;
}
