import { getDomain } from 'tldts';
import { serviceOf } from '../../../rules/services.js';
import { entryOf } from '../../platform/collections.js';
import { DAY, type Seconds } from '../../platform/time.js';
import type { Block, EventState } from './block.js';
import type { Home } from './homes.js';
import type { Outcome, Vote } from './vote.js';

/** Votes that have become baseline. */
export interface Tally {
  n: number;
  /** Most series have never failed. */
  failed: Partial<Record<Outcome, number>> | undefined;
}

/** The votes on one page, from one network, through one resolver. */
export interface Series extends Tally {
  readonly input: string;
  readonly resolver_asn: number;
  last_good: Seconds;
  /** The latest day's votes, and any older ones that may be the start of a block. They are not in the tally yet. */
  votes: Vote[];
}

/** One target on one network. */
export interface Place {
  readonly site: Site;
  readonly network: Network;
  series: Series[];
}

/** Votes that agree, each close behind the last. */
export type Burst = readonly [first: Seconds, last: Seconds, observer: number];

export interface Site extends Tally {
  readonly target: string;
  /** Its service, or else its registered domain. */
  readonly family: string;
  readonly places: Map<number, Place>;
  blocks: Block[];
  /** Where it was last seen. */
  address: string;
  provider: string;
  homes: Home[];
  /** Its votes since midnight, and on the day before. */
  today: number;
  yesterday: number;
  bursts: { good?: Burst; bad?: Burst };
}

export interface Network extends Tally {
  readonly probe_asn: number;
  /** The places that hold votes. */
  readonly recent: Set<Place>;
  /** When each source was first and last seen. */
  readonly sources: Map<number, [first: Seconds, last: Seconds]>;
}

/** The CUSUM of a network, or of the country, whose sessions have been missing since some hour. */
export interface Silence {
  readonly start: Seconds;
  readonly evidence: number;
  /** The same without its busiest source. */
  readonly of_rest: number;
  readonly n_expected: number;
  readonly n_seen: number;
}

/** All that the model remembers of a country. A checkpoint is this at a midnight. */
export interface Country {
  readonly probe_cc: string;
  readonly sites: Map<string, Site>;
  readonly families: Map<string, Site[]>;
  readonly networks: Map<number, Network>;
  readonly events: Map<string, EventState>;
  /** The blocks of shutdowns, which have no site. */
  shutdowns: Block[];
  readonly silences: Map<number, Silence>;
  /** When each rule set and each snapshot of fingerprints first judged a vote. */
  readonly judges: Map<number, Seconds>;
  /** The votes of each of the latest days that had any. */
  days: [day: Seconds, votes: number][];
  first_vote: Seconds;
}

export function newCountry(probe_cc: string): Country {
  const maps = { sites: new Map(), families: new Map(), networks: new Map(), events: new Map(), silences: new Map() };
  return { probe_cc, ...maps, judges: new Map(), shutdowns: [], days: [], first_vote: 0 };
}

/** `wikipedia.org` for each of its editions, and `telegram` for the app and its sites. */
export function familyOf(target: string): string {
  const service = serviceOf(target);
  return serviceOf(getDomain(service) ?? service);
}

export function siteIn(country: Country, target: string): Site {
  return entryOf(country.sites, target, () => {
    const unseen = { n: 0, failed: undefined, address: '', provider: '', homes: [], today: 0, yesterday: 0 };
    const site: Site = { target, family: familyOf(target), places: new Map(), blocks: [], bursts: {}, ...unseen };
    entryOf(country.families, site.family, () => []).push(site);
    return site;
  });
}

export function networkIn(country: Country, probe_asn: number): Network {
  const make = (): Network => ({ n: 0, failed: undefined, probe_asn, recent: new Set(), sources: new Map() });
  return entryOf(country.networks, probe_asn, make);
}

export function placeOf(site: Site, network: Network): Place {
  return entryOf(site.places, network.probe_asn, () => ({ site, network, series: [] }));
}

export const hasWorked = ({ series }: Place): boolean => series.some(({ last_good }) => last_good > 0);

/** Whether a network knew a source a day before some time. */
export function isEstablished({ sources }: Network, { source }: Vote, time: Seconds): boolean {
  return (sources.get(source)?.[0] ?? Infinity) <= time - DAY;
}
