import type { Visit } from '../../cli/synthetic/measurement.js';
import type { Random } from '../../cli/synthetic/random.js';
import type { Reach } from '../../cli/synthetic/world.js';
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
  /** What was blocked where and when, if that is to be scored block by block. */
  readonly reaches?: readonly Reach[];
  /** Its sites are too seldom tested to be dated, and are scored by how many are named. */
  readonly isSet?: boolean;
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
  /** Nothing is planted before this, so a replay loads what comes before it at once. */
  readonly quietUntil: Seconds;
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

export function drawConditions(
  random: Random,
  given: Conditions,
): Required<Omit<Conditions, 'releases'>> & { releases: string[] } {
  const drawn = {
    noise: random.pick([0.005, 0.01, 0.02, 0.04]),
    idShare: random.pick([0, 0.5, 1]),
    releases: random.pick([1, 3]),
  };
  const { volume = 1, noise = drawn.noise, idShare = drawn.idShare, releases = drawn.releases } = given;
  return { volume, noise, idShare, releases: ['5.1.0', '5.2.0', '5.2.1'].slice(0, releases) };
}
