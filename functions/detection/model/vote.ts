import { type Failure, type Symptom, SYMPTOMS } from '../../../rules/symptoms.js';
import type { Seconds } from '../../platform/time.js';

/** `down` is a failure that the test helper shared. */
export type Outcome = 'ok' | 'down' | Symptom;

/** What the model keeps of a vote. */
export interface Vote {
  readonly time: Seconds;
  readonly outcome: Outcome;
  readonly observer: number;
  /** An imported row may name neither its probe nor its session. */
  readonly observer_kind: 'probe' | 'session' | 'measurement';
  /** The probe if it sent an id, else its kind of device, which many probes may share. */
  readonly source: number;
  readonly software_version: string;
  readonly layer: string;
  /** Since when the rules and fingerprints in use could have seen this failure. */
  readonly visible_since: Seconds;
}

/** What one observer found of one page in one hour. `sql/detection/build_votes.sql` defines it. */
export interface VoteRow extends Vote {
  readonly target: string;
  readonly input: string;
  readonly probe_asn: number;
  readonly resolver_asn: number;
  readonly address: string;
  /** DNS gave an unexpected address, at which neither the probe nor its control found the site. */
  readonly is_dead_end?: boolean;
  /** The AS that announces `address`, or zero. */
  readonly address_asn: number;
  readonly rules_id: number;
  readonly fingerprints_id: number;
}

export function failureOf(outcome: Outcome): Failure | undefined {
  return outcome === 'ok' || outcome === 'down' ? undefined : SYMPTOMS[outcome].failure;
}

/** Whether a vote shows the absence of a failure. A slow site is not blocked. */
export function isClear(outcome: Outcome, failure: string): boolean {
  return outcome === 'ok' || (outcome === 'slow' && failure !== 'slow');
}
