import type { Visit } from '../../cli/synthetic/measurement.js';
import type { Seconds, TimeRange } from '../../functions/platform/time.js';

/** Something that was put into a world: an event that should page, or a decoy that should not. */
export interface Planted {
  readonly name: string;
  readonly kind: 'blocking' | 'shutdown' | 'standing' | 'decoy';
  /** Empty for every country. */
  readonly probe_cc: string;
  /** Empty for every target. */
  readonly targets: readonly string[];
  readonly range: TimeRange;
}

/** A stretch of arrivals that is loaded, for all countries or for some. */
export interface Load extends TimeRange {
  readonly countries?: readonly string[];
}

export interface Scenario {
  readonly range: TimeRange;
  readonly visits: readonly Visit[];
  readonly planted: readonly Planted[];
  readonly loads: readonly Load[];
  /** From this time the fingerprints know the blockpage of one country. */
  readonly newFingerprint?: { readonly from: Seconds; readonly probe_cc: string };
}

/** What is left out is drawn from the seed. */
export interface Conditions {
  /** Multiplies every network's sessions. */
  readonly volume?: number;
  /** The share of all visits that time out by chance. */
  readonly noise?: number;
  readonly idShare?: number;
  /** How many releases of the probe are in use. */
  readonly releases?: number;
}
