// A large country has half a million series, so a checkpoint holds them as tuples.
import { HOUR, type Seconds } from '../../platform/time.js';
import { type Block, type BlockRecord, newProgress } from './block.js';
import { type Country, networkIn, newCountry, placeOf, type Series, siteIn, type Tally } from './country.js';
import type { Home } from './homes.js';
import type { Vote } from './vote.js';

type Failed = Tally['failed'] | 0;
type PackedVote = [Seconds, Vote['outcome'], number, Vote['observer_kind'], number, string, string?, string?, Seconds?];
type PackedSeries = [
  probe_asn: number,
  resolver_asn: number,
  input: string,
  n: number,
  Failed,
  last_good: Seconds,
  PackedVote[],
];
type PackedSite = [
  target: string,
  n: number,
  Failed,
  address: string,
  provider: string,
  Home[],
  today: number,
  Block[],
  PackedSeries[],
];
type PackedNetwork = [probe_asn: number, n: number, Failed, sources: [number, [Seconds, Seconds]][]];
type Entries<Of> = Of extends Map<infer Key, infer Value> ? [Key, Value][] : never;

interface Packed extends Pick<Country, 'shutdowns' | 'days' | 'first_vote'> {
  readonly networks: PackedNetwork[];
  readonly sites: PackedSite[];
  readonly events: Entries<Country['events']>;
  readonly silences: Entries<Country['silences']>;
  readonly judges: Entries<Country['judges']>;
}

function packVote(vote: Vote): PackedVote {
  const { time, outcome, observer, observer_kind, source, software_version } = vote;
  return outcome === 'ok'
    ? [time, outcome, observer, observer_kind, source, software_version]
    : [time, outcome, observer, observer_kind, source, software_version, vote.layer, vote.address, vote.visible_since];
}

function unpackVote(packed: PackedVote): Vote {
  const [
    time,
    outcome,
    observer,
    observer_kind,
    source,
    software_version,
    layer = '',
    address = '',
    visible_since = 0,
  ] = packed;
  return { time, outcome, observer, observer_kind, source, software_version, layer, address, visible_since };
}

function packSeries(probe_asn: number, { resolver_asn, input, n, failed, last_good, votes }: Series): PackedSeries {
  return [probe_asn, resolver_asn, input, n, failed ?? 0, last_good, votes.map(packVote)];
}

/** A country at a midnight, as text. */
export function pack({ networks, sites, events, silences, judges, shutdowns, days, first_vote }: Country): string {
  const packed: Packed = {
    ...{ events: [...events], silences: [...silences], judges: [...judges], shutdowns, days, first_vote },
    networks: [...networks.values()].map(({ probe_asn, n, failed, sources }) => [
      probe_asn,
      n,
      failed ?? 0,
      [...sources],
    ]),
    sites: [...sites.values()].map(({ target, n, failed, address, provider, homes, today, blocks, places }) => [
      ...([target, n, failed ?? 0, address, provider, homes, today, blocks] as const),
      [...places].flatMap(([probe_asn, { series }]) => series.map((each) => packSeries(probe_asn, each))),
    ]),
  };
  return JSON.stringify(packed);
}

export function unpack(probe_cc: string, text: string): Country {
  const { networks, sites, events, silences, judges, ...rest } = JSON.parse(text) as Packed;
  const country = {
    ...newCountry(probe_cc),
    ...rest,
    events: new Map(events),
    silences: new Map(silences),
    judges: new Map(judges),
  };
  for (const [probe_asn, n, failed, sources] of networks)
    Object.assign(networkIn(country, probe_asn), { n, failed: failed || undefined, sources: new Map(sources) });
  for (const [target, n, failed, address, provider, homes, today, blocks, series] of sites) {
    const site = Object.assign(siteIn(country, target), {
      n,
      failed: failed || undefined,
      address,
      provider,
      homes,
      today,
      blocks,
    });
    for (const [probe_asn, resolver_asn, input, n, failed, last_good, votes] of series.splice(0)) {
      const place = placeOf(site, networkIn(country, probe_asn));
      place.series.push({
        n,
        failed: failed || undefined,
        input,
        resolver_asn,
        last_good,
        votes: votes.map(unpackVote),
      });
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
