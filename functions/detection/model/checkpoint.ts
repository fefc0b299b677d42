// A large country has half a million series, so a checkpoint holds series and their votes as tuples.
import { HOUR, type Seconds } from '../../platform/time.js';
import { type BlockRecord, newProgress } from './block.js';
import {
  type Country,
  type Network,
  networkIn,
  newCountry,
  placeOf,
  type Series,
  type Site,
  siteIn,
} from './country.js';
import type { Vote } from './vote.js';

type PackedVote = [Seconds, Vote['outcome'], number, Vote['observer_kind'], number, string, string, Seconds];
type PackedSeries = [number, number, string, number, Series['failed'] | null, Seconds, PackedVote[]];
type Entries<Of> = Of extends Map<infer Key, infer Value> ? [Key, Value][] : never;

interface Packed extends Pick<Country, 'shutdowns' | 'days' | 'first_vote'> {
  readonly networks: (Omit<Network, 'recent' | 'sources'> & { sources: Entries<Network['sources']> })[];
  readonly sites: (Omit<Site, 'places' | 'family'> & { series: PackedSeries[] })[];
  readonly events: Entries<Country['events']>;
  readonly silences: Entries<Country['silences']>;
  readonly judges: Entries<Country['judges']>;
}

function packVote(vote: Vote): PackedVote {
  const { time, outcome, observer, observer_kind, source, software_version, layer, visible_since } = vote;
  return [time, outcome, observer, observer_kind, source, software_version, layer, visible_since];
}

function unpackVote(packed: PackedVote): Vote {
  const [time, outcome, observer, observer_kind, source, software_version, layer, visible_since] = packed;
  return { time, outcome, observer, observer_kind, source, software_version, layer, visible_since };
}

function packSeries(probe_asn: number, { resolver_asn, input, n, failed, last_good, votes }: Series): PackedSeries {
  return [probe_asn, resolver_asn, input, n, failed, last_good, votes.map(packVote)];
}

/** A country at a midnight, as text. */
export function pack({ networks, sites, events, silences, judges, shutdowns, days, first_vote }: Country): string {
  const small = { events: [...events], silences: [...silences], judges: [...judges], shutdowns, days, first_vote };
  return JSON.stringify({
    ...small,
    networks: [...networks.values()].map(({ recent, sources, ...network }) => ({ ...network, sources: [...sources] })),
    sites: [...sites.values()].map(({ places, family, ...site }) => ({
      ...site,
      series: [...places].flatMap(([probe_asn, { series }]) => series.map((each) => packSeries(probe_asn, each))),
    })),
  } satisfies Packed);
}

export function unpack(probe_cc: string, text: string): Country {
  const { networks, sites, events, silences, judges, ...rest } = JSON.parse(text) as Packed;
  const maps = { events: new Map(events), silences: new Map(silences), judges: new Map(judges) };
  const country = { ...newCountry(probe_cc), ...rest, ...maps };
  for (const network of networks)
    Object.assign(networkIn(country, network.probe_asn), network, { sources: new Map(network.sources) });
  for (const { series, ...known } of sites) {
    const site = Object.assign(siteIn(country, known.target), known);
    for (const [probe_asn, resolver_asn, input, n, failed, last_good, packed] of series.splice(0)) {
      const [place, votes] = [placeOf(site, networkIn(country, probe_asn)), packed.map(unpackVote)];
      place.series.push({ n, failed: failed ?? undefined, input, resolver_asn, last_good, votes });
      if (votes.length > 0) place.network.recent.add(place);
    }
  }
  return country;
}

/** A country with no baseline, and the blocks that were open in it, as a backup restores them without their votes. */
export function countryWith(probe_cc: string, open: readonly BlockRecord[]): Country {
  const country = newCountry(probe_cc);
  for (const record of open) {
    const block = { ...record, progress: newProgress(1, record.last_detected_at - HOUR) };
    (block.failure === 'silent' ? country.shutdowns : siteIn(country, block.target).blocks).push(block);
  }
  return country;
}
