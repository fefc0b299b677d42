import { DETECTION } from '../../../rules/detection.js';
import type { Seconds } from '../../platform/time.js';
import { evidenceFor, type Reading, type Tally } from '../changepoints/baseline.js';
import type { Failure, Vote } from '../votes/vote.js';

/** Votes on a case's targets in another country, in one hour and by one release. */
export interface Abroad extends Tally {
  readonly hour: Seconds;
  readonly probe_cc: string;
  readonly software_version: string;
}

/** Something that looks like blocking, as it stood at the end of an hour. */
export interface Case {
  readonly failure: Failure;
  readonly hasOnset: boolean;
  /** The readings of its series, in order of time. */
  readonly before: readonly Reading[];
  readonly during: readonly Reading[];
  readonly failures: readonly Vote[];
  /** Of `during` that failed. */
  readonly share: number;
  /** From the hour of its first failure. */
  readonly from: Seconds;
  readonly until: Seconds;
  readonly abroad: readonly Abroad[];
  /** The part of `abroad` in and next to the hours in which it failed. */
  readonly meanwhile: readonly Abroad[];
}

/** A doubt holds an alert back. A finding also withdraws one that went out. */
export type Support = 'doubt' | 'finding' | undefined;

/** The evidence that others fail as a case with this share does, and not as a working site does. */
export function failsAlike(tally: Tally, share: number): number {
  const { least, most } = DETECTION.explanations.alikeShare;
  return evidenceFor(tally, Math.min(most, Math.max(least, share)), DETECTION.baseline.usualNoise);
}
