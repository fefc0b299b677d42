import { DETECTION } from '../../rules/detection.js';
import { siteOf } from '../../rules/targets.js';
import { windowOf } from '../ledger/detected-days.js';
import type { Database } from '../platform/database/database.js';
import { DAY, HOUR, type Seconds, startOfHour, type TimeRange } from '../platform/time.js';
import { chunksOf, compare, entryOf, groupBy } from './collections.js';
import { statement } from './statements.js';
import { type Circumstances, countObservers, type Vote } from './vote.js';

/** These bound the memory of this process in a read, and the size of a parameter. */
const READ_LIMITS = { weight: 1_500_000, count: 6000 };

interface Family {
  readonly family: number;
  readonly measurements: number;
  /** The first and last day of each, counted from the start of the range. */
  readonly bursts: readonly (readonly [number, number])[];
}

/** The lists are parallel, with an entry for each measurement. */
interface MeasurementsRow extends Pick<Circumstances, 'probe_asn' | 'software_version' | 'mechanism'> {
  readonly probe_cc: string;
  readonly resolver_asn: number;
  readonly setup: string;
  readonly outcome: string;
  readonly families: readonly number[];
  readonly targets: readonly string[];
  readonly times: readonly Seconds[];
  readonly observers: readonly number[];
}

/** What `setups` holds in `hourly_votes`. */
type Setup = [
  observer_kind: Circumstances['observer_kind'],
  software_name: string,
  network_type: string,
  rule_set: string,
  rules_version: string,
  fingerprints_snapshot: string,
];

interface Site {
  readonly probe_cc: string;
  readonly family: number;
  readonly measurements: Vote[];
}

/** The votes on one site in one country, in order of time. */
export interface SiteVotes {
  readonly probe_cc: string;
  readonly family: number;
  readonly votes: readonly Vote[];
  /** The days whose window holds a burst. No other needs a scan. */
  readonly days: readonly Seconds[];
}

function inOrder(a: Vote, b: Vote): number {
  return (
    a.time - b.time ||
    a.observer - b.observer ||
    compare(a.target, b.target) ||
    compare(a.of.device, b.of.device) ||
    compare(a.of.layer + a.of.mechanism, b.of.layer + b.of.mechanism)
  );
}

/** One vote for each observer, target and network: blocked if at least half of its measurements are. */
function castVotes(ofHour: readonly Vote[]): Vote[] {
  const ballots = groupBy(ofHour, ({ observer, of, target }) => `${observer}/${of.probe_asn}/${target}`);
  const cast = [...ballots.values()].map((own) => {
    const isBlocked = own.filter(({ blocked }) => blocked).length * 2 >= own.length;
    return own.find(({ blocked }) => blocked === isBlocked) ?? own[0];
  });
  return cast.sort(inOrder);
}

function votesOf(measurements: Vote[]): Vote[] {
  const votes: Vote[] = [];
  let first = 0;
  measurements.sort(inOrder).forEach(({ time }, index) => {
    if ((measurements[index + 1]?.time ?? Infinity) < startOfHour(time) + HOUR) return;
    const ofHour = measurements.slice(first, index + 1);
    const hasRepeats = ofHour.length > 1 && countObservers(ofHour) < ofHour.length;
    for (const vote of hasRepeats ? castVotes(ofHour) : ofHour) votes.push(vote);
    first = index + 1;
  });
  return votes;
}

function circumstancesOf(row: MeasurementsRow, strata: Map<string, number>): Circumstances {
  const { probe_asn, resolver_asn, software_version, outcome, mechanism } = row;
  const [observer_kind, software, network_type, rule_set, version, fingerprints_snapshot] = JSON.parse(
    row.setup,
  ) as Setup;
  const place = `${probe_asn}/${resolver_asn}`;
  return {
    probe_asn,
    usesIspResolver: resolver_asn === probe_asn,
    stratum: entryOf(strata, place, () => strata.size),
    observer_kind,
    software_version,
    device: `${place}/${software}/${software_version}/${network_type}`,
    rules: `${rule_set}/${version}`,
    fingerprints_snapshot,
    layer: outcome === 'ok' ? '' : outcome === 'refusal' ? 'http' : outcome,
    isRefusal: outcome === 'refusal',
    mechanism,
  };
}

/** By name, since two sites can have the same hash. */
function sitesIn(rows: readonly MeasurementsRow[]): Site[] {
  const strata = new Map<string, number>();
  return [...groupBy(rows, ({ probe_cc }) => probe_cc)].flatMap(([probe_cc, ofCountry]) => {
    const sites = new Map<string, Site>();
    const targets = new Map<string, { target: string; site: Site }>();
    const meet = (target: string, family: number): { target: string; site: Site } => {
      const site = entryOf(sites, siteOf(target), () => ({ probe_cc, family, measurements: [] }));
      return entryOf(targets, target, () => ({ target, site }));
    };
    for (const row of ofCountry) {
      const of = circumstancesOf(row, strata);
      row.targets.forEach((name, index) => {
        const { target, site } = targets.get(name) ?? meet(name, row.families[index] ?? 0);
        const time = row.times[index] ?? 0;
        site.measurements.push({ time, target, observer: row.observers[index] ?? 0, blocked: of.layer !== '', of });
      });
    }
    return [...sites.values()];
  });
}

/** All that the windows of these days hold. */
export function rangeOf(days: readonly Seconds[]): TimeRange {
  return { from: windowOf(Math.min(...days)).from, to: Math.max(...days) + DAY };
}

/** Reads the windows of some days once, and only the sites that may have an episode in one of them. */
export async function* readSites(db: Database, days: readonly Seconds[]): AsyncGenerator<SiteVotes> {
  const range = rangeOf(days);
  const fewest = Math.min(...DETECTION.bursts.map(({ blocked }) => blocked));
  const daysOf = ({ bursts }: Family): Seconds[] =>
    days.filter((day) =>
      bursts.some(([first, last]) => range.from + first * DAY >= windowOf(day).from && range.from + last * DAY <= day),
    );

  for (const { shard } of await db.query<{ shard: number }>(statement('shards'), { ...range })) {
    const screened = await db.query<Family>(statement('screen'), { ...range, shard, fewest });
    const wanted = screened
      .map((family) => ({ ...family, days: daysOf(family) }))
      .filter(({ days }) => days.length > 0);
    for (const chunk of chunksOf(wanted, READ_LIMITS, ({ measurements }) => measurements)) {
      const daysByFamily = new Map(chunk.map(({ family, days }) => [family, days]));
      const params = { ...range, shard, families: [...daysByFamily.keys()] };
      for (const { probe_cc, family, measurements } of sitesIn(await db.query(statement('votes'), params))) {
        yield { probe_cc, family, votes: votesOf(measurements), days: daysByFamily.get(family) ?? [] };
      }
    }
  }
}
