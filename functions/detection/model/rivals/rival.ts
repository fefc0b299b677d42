import type { Thresholds } from '../../../../rules/detection.js';
import type { EventKind } from '../../../../rules/event-kinds.js';
import type { Seconds } from '../../../platform/time.js';
import type { Case } from '../cases.js';
import type { Outcome } from '../vote.js';

/** The number of votes on a target with one outcome, by one release, in one country and hour. */
export type AbroadRow = readonly [
  hour: Seconds,
  probe_cc: string,
  software_version: string,
  outcome: Outcome,
  votes: number,
];

/** The rows of each target, in order of hour. */
export type Abroad = ReadonlyMap<string, readonly AbroadRow[]>;

export interface Counts {
  good: number;
  failed: number;
}

/** What a country saw of a target well before an onset, since it, and since it with each release. */
export interface Seen {
  readonly before: Counts;
  readonly since: Counts;
  readonly releases: Map<string, Counts>;
}

export interface LossCounts extends Counts {
  /** The failures that the baselines of those votes lead one to expect. */
  expected: number;
}

/** The votes of a network on all sites, by hour and resolver, and when each service was last measured. */
export interface NetworkCounts {
  readonly hours: readonly (LossCounts & { readonly hour: Seconds; readonly resolver_asn: number })[];
  readonly measured: readonly Seconds[];
}

/** What a rival knows besides the case. */
export interface Context {
  /** The end of the hour that is being judged. */
  readonly now: Seconds;
  readonly probe_cc: string;
  readonly thresholds: Thresholds;
  /** What the case must pay. */
  readonly cost: number;
  /** Whether the case would only add to an event that is already declared. */
  readonly isRelated: boolean;
  readonly abroad: Abroad;
  /** Counted once in an hour: for all cases with one target and onset, and for all on a network with one symptom. */
  readonly abroadCounts: Map<string, Map<string, Seen>>;
  readonly losses: Map<string, NetworkCounts>;
}

/** Another explanation of a case's failures. */
export interface Explanation {
  readonly kind: EventKind | 'chance';
  readonly scope: string;
  /** By how much the case's evidence exceeds this one's score. The case wins if that pays its own cost. */
  readonly lead: number;
}

/** It gives nothing where it does not apply. */
export type Rival = (found: Case, context: Context) => Explanation | undefined;
