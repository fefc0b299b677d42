import { HOUR, type Seconds, stepsOf, type TimeRange } from '../../functions/platform/time.js';
import type { Outcome, Probe, Visit } from './measurement.js';
import { fractionOf, type Random } from './random.js';

export interface Network {
  readonly probe_cc: string;
  readonly probe_asn: number;
  readonly probes: number;
  /** The mean over a day. */
  readonly sessionsPerHour: number;
  /** The UTC hour at which most is measured. Default: 18. */
  readonly peakHour?: number;
}

/** Changes a visit, or removes it by returning undefined. */
export type Influence = (visit: Visit, random: Random) => Visit | undefined;

export interface World {
  readonly range: TimeRange;
  readonly networks: readonly Network[];
  readonly urls: readonly string[];
  /** The chance that a session visits each URL. Default: 1. */
  readonly urlShare?: number | ((url: string, network: Network) => number);
  /** The share of probes that send a `probe_id`. Default: 0.5. */
  readonly idShare?: number;
  /** Default: three releases. */
  readonly releases?: readonly string[];
  readonly influences: readonly Influence[];
}

/** From the range that RFC 5398 keeps for documentation. */
export const PUBLIC_RESOLVER_ASN = 64511;

const RELEASES = ['5.1.0', '5.2.0', '5.2.1'];
const ISP_RESOLVER_SHARE = 0.75;
/** How far the busiest hour is above the mean, and the quietest below it. */
const DAILY_SWING = 0.6;
const SECONDS_PER_VISIT = 3;

export function isWithin(time: Seconds, { from, to }: TimeRange): boolean {
  return time >= from && time < to;
}

function probesOf({ probe_cc, probe_asn, probes }: Network, world: World, random: Random): Probe[] {
  return Array.from({ length: probes }, (_, index) => ({
    probe_cc,
    probe_asn,
    name: `${probe_cc}/${probe_asn}/${index}`,
    resolver_asn: random.chance(ISP_RESOLVER_SHARE) ? probe_asn : PUBLIC_RESOLVER_ASN,
    software_version: random.pick(world.releases ?? RELEASES),
    sendsId: random.chance(world.idShare ?? 0.5),
  }));
}

/** Every visit of the world, hour by hour. */
export function* visitsOf(world: World, random: Random): Generator<Visit> {
  const { urlShare = 1 } = world;
  const networks = world.networks.map((network) => ({
    ...network,
    probes: probesOf(network, world, random),
    shares: world.urls.map((url) => (typeof urlShare === 'number' ? urlShare : urlShare(url, network))),
  }));
  const latestStart = HOUR - SECONDS_PER_VISIT * (world.urls.length + 1);
  for (const hour of stepsOf(world.range, HOUR)) {
    for (const { probes, sessionsPerHour, peakHour = 18, shares } of networks) {
      const rhythm = 1 + DAILY_SWING * Math.cos(((hour / HOUR - peakHour) / 12) * Math.PI);
      for (let left = random.poisson(sessionsPerHour * rhythm); left > 0; left--) {
        const probe = random.pick(probes);
        const sessionStart = hour + random.between(0, latestStart);
        for (const [index, url] of world.urls.entries()) {
          if (!random.chance(shares[index] ?? 0)) continue;
          const time = sessionStart + index * SECONDS_PER_VISIT;
          const visit = world.influences.reduce<Visit | undefined>(
            (changed, influence) => changed && influence(changed, random),
            { probe, url, outcome: 'ok', time, sessionStart },
          );
          if (visit) yield visit;
        }
      }
    }
  }
}

/** Selects the visits that an influence affects. An omitted field matches all. */
export interface Reach {
  readonly range?: TimeRange;
  readonly probe_cc?: string;
  readonly asns?: readonly number[];
  readonly urls?: readonly string[];
}

export function reaches({ range, probe_cc, asns, urls }: Reach, { probe, time, url }: Visit): boolean {
  return (
    (!range || isWithin(time, range)) &&
    (!probe_cc || probe_cc === probe.probe_cc) &&
    (!asns || asns.includes(probe.probe_asn)) &&
    (!urls || urls.includes(url))
  );
}

/** Gives an outcome to the visits in reach, or to those of a fixed share of the probes. */
export function cause(outcome: Outcome, reach: Reach, probeShare = 1): Influence {
  return (visit) =>
    reaches(reach, visit) && (probeShare === 1 || fractionOf(visit.probe.name, outcome) < probeShare)
      ? { ...visit, outcome }
      : visit;
}

/** Makes a share of the visits in reach time out, at random. */
export function loss(rate: number, reach: Reach = {}): Influence {
  return (visit, random) => {
    if (visit.outcome !== 'ok' || !reaches(reach, visit) || !random.chance(rate)) return visit;
    return { ...visit, outcome: visit.url.startsWith('https:') && random.chance(0.5) ? 'tls_timeout' : 'tcp_timeout' };
  };
}

/** Removes the visits in reach, but for a share of the sessions. */
export function silence(reach: Reach, remainingShare = 0): Influence {
  return (visit) =>
    reaches(reach, visit) && fractionOf(visit.probe.name, visit.sessionStart) >= remainingShare ? undefined : visit;
}

/**
 * Timeouts that come in bursts, as real ones do. In each period of some hours, with some probability, a share of up to
 * `worst` of the visits to a URL from a country fails.
 */
export function spells(
  reach: Reach,
  { chance, worst, hours }: { chance: number; worst: number; hours: number },
): Influence {
  return (visit, random) => {
    if (visit.outcome !== 'ok' || !reaches(reach, visit)) return visit;
    const spell = [visit.probe.probe_cc, visit.url, reach.range?.from, Math.floor(visit.time / HOUR / hours)];
    const fails = fractionOf(...spell) < chance && random.chance(worst * fractionOf('share', ...spell));
    return fails ? { ...visit, outcome: 'tcp_timeout' } : visit;
  };
}

/** Changes some fields of the visits in reach. */
export function change(reach: Reach, changes: (visit: Visit, random: Random) => Partial<Visit>): Influence {
  return (visit, random) => (reaches(reach, visit) ? { ...visit, ...changes(visit, random) } : visit);
}

/** The sessions of one extra probe, which gets the same outcome for some URLs in each. */
export function sessionsOf(
  probe: Probe,
  starts: readonly Seconds[],
  urls: readonly string[],
  outcome: Outcome,
): Visit[] {
  return starts.flatMap((sessionStart) =>
    urls.map((url, index) => ({ probe, url, outcome, sessionStart, time: sessionStart + index })),
  );
}
