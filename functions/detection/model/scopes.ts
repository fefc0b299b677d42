import { flatten } from 'es-toolkit';
import { DETECTION } from '../../../rules/detection.js';
import { type Failure, type Symptom, traitsOf } from '../../../rules/symptoms.js';
import { compare, entryOf, groupBy, setOf } from '../../platform/collections.js';
import type { Country, Network, Place, Site } from './country.js';
import { failureOf, type Vote, type VoteRow } from './vote.js';

/** A set of votes that one cause may have struck, given by who measured and what was measured. */
export interface Scope {
  /** Like `site example.org` or `list on AS64496`. */
  readonly name: string;
  /** Its places, by network. */
  readonly networks: readonly (readonly Place[])[];
  readonly failure: Failure;
  /** Default: each network may have a method of its own. */
  readonly symptom?: Symptom;
  /** Default: all pages. */
  readonly input?: string;
  /** An address or a provider. A block of one takes every site on it, so they are weighed as one unit. */
  readonly cause?: string;
  /** The fewest services that it must have struck. */
  readonly leastFamilies: number;
}

/** Some failures that are to be weighed, by place. */
export type Failed = Map<Place, Pick<VoteRow, 'outcome' | 'layer' | 'input'>[]>;

const { several } = DETECTION.events;

function ofSites(name: string, sites: readonly Site[], failure: Failure, input?: string): Scope {
  const places = flatten(sites.map((site) => [...site.places.values()]));
  const networks = [...groupBy(places, ({ network }) => network).values()];
  return { name, networks, failure, input, leastFamilies: 1 };
}

/** The latest votes of a place that agree with its last one, the latest first. */
function streakOf({ series }: Place): Vote[] {
  const votes = flatten(series.map((each) => each.votes.slice(-2))).sort((a, b) => b.time - a.time);
  const other = votes.findIndex(({ outcome }) => outcome !== votes[0]?.outcome);
  return other < 0 ? votes : votes.slice(0, other);
}

function lastVoteOf({ series }: Place): Vote | undefined {
  let last: Vote | undefined;
  for (const { votes } of series) {
    const vote = votes[votes.length - 1];
    if (vote && (!last || vote.time > last.time)) last = vote;
  }
  return last;
}

/** Whether several services on some places have just failed, and no more have worked since the first of those did. */
function haveJustFailed(places: readonly Place[], symptom: Symptom): boolean {
  const latest = places
    .map((place) => ({ place, vote: lastVoteOf(place) }))
    .sort((a, b) => (b.vote?.time ?? 0) - (a.vote?.time ?? 0) || compare(a.place.site.target, b.place.site.target))
    .slice(0, 2 * several);
  return (
    new Set(latest.flatMap(({ place, vote }) => (vote?.outcome === symptom ? place.site.family : []))).size >= several
  );
}

/** The sets of sites on one network: those on an address, those at a provider, and any list. */
function setsOn(network: Network, failed: readonly Place[]): Scope[] {
  const scopes: Scope[] = [];
  const all = [...network.recent];
  const hosts = new Map(
    failed.flatMap(({ site }) => [site.address, site.provider].map((host) => [host, [] as Place[]])),
  );
  for (const place of all) for (const host of [place.site.address, place.site.provider]) hosts.get(host)?.push(place);
  for (const [outcome, own] of groupBy(failed, (place) => lastVoteOf(place)?.outcome ?? 'ok')) {
    if (outcome === 'ok' || outcome === 'down') continue;
    const { failure, isDns } = traitsOf(outcome);
    const shared = { failure, symptom: outcome };
    const causes = isDns ? [] : setOf(own.flatMap(({ site }) => [site.address, site.provider])).filter(Boolean);
    for (const cause of causes) {
      const places = hosts.get(cause) ?? [];
      if (places.length < several || !haveJustFailed(places, outcome)) continue;
      const name = `${cause} on AS${network.probe_asn}`;
      scopes.push({ ...shared, name: `hosting ${name}`, networks: [places], cause, leastFamilies: several });
    }
    // Only failures that repeat tell a list from losses that move from site to site.
    const repeats = (place: Place): boolean => lastVoteOf(place)?.outcome === outcome && streakOf(place).length > 1;
    const family = own.find(repeats)?.site.family;
    if (family && all.some((place) => repeats(place) && place.site.family !== family))
      scopes.push({ ...shared, name: `list on AS${network.probe_asn}`, networks: [all], leastFamilies: 2 });
  }
  return scopes;
}

/** The scopes that hold some failures. */
export function scopesOf(country: Country, failed: Failed): Scope[] {
  const scopes = new Map<string, Scope>();
  const add = (name: string, sites: readonly Site[], failure: Failure, input?: string): unknown =>
    entryOf(scopes, `${name} ${failure}`, () => ofSites(name, sites, failure, input));
  for (const [{ site, series }, failures] of failed) {
    const family = country.families.get(site.family) ?? [];
    for (const { outcome, layer, input } of failures) {
      const failure = failureOf(outcome) ?? 'blocked';
      add(`site ${site.target}`, [site], failure);
      if (family.length > 1) add(`domain ${site.family}`, family, failure);
      // A lookup knows no page.
      if (input !== '' && layer !== 'dns' && series.some((each) => each.input !== input))
        add(`page ${input}`, [site], failure, input);
    }
  }
  const sets = [...groupBy(failed.keys(), ({ network }) => network)].map(([network, own]) => setsOn(network, own));
  return [...scopes.values(), ...flatten(sets)];
}
