import { DETECTION } from '../../rules/detection.js';
import { natureOf } from '../../rules/mechanisms.js';
import { siteOf } from '../../rules/targets.js';
import { windowOf } from '../ledger/detected-days.js';
import type { Database } from '../platform/database/database.js';
import { DAY, HOUR, type Seconds, startOfHour, type TimeRange } from '../platform/time.js';
import { chunksOf, compare, groupBy, setOf } from './collections.js';
import { statement } from './statements.js';
import type { Circumstances, Vote } from './vote.js';

/** These bound the memory of the database in a screen, of this process in a read, and the size of a parameter. */
const ROWS_PER_SCREEN = 8_000_000;
const READ_LIMITS = { weight: 1_500_000, count: 6000 };

interface Family {
  readonly probe_cc: string;
  readonly family: number;
  readonly measurements: number;
  /** The first and last day of each, counted from the start of the range. */
  readonly bursts: readonly (readonly [number, number])[];
}

interface MeasurementsRow extends Omit<
  Circumstances,
  'usesIspResolver' | 'stratum' | 'device' | 'rules' | 'isRefusal'
> {
  readonly probe_cc: string;
  readonly family: number;
  readonly resolver_asn: number;
  readonly software_name: string;
  readonly network_type: string;
  readonly rule_set: string;
  readonly analysis_rules_version: number;
  readonly times: readonly Seconds[];
  readonly observers: readonly number[];
}

/** The votes on one site in one country, in order of time. */
export interface SiteVotes {
  readonly probe_cc: string;
  readonly votes: readonly Vote[];
  /** The days whose window holds a burst. No other needs a scan. */
  readonly days: readonly Seconds[];
}

function inOrder(a: Vote, b: Vote): number {
  return (
    a.time - b.time ||
    a.observer - b.observer ||
    compare(a.of.target, b.of.target) ||
    compare(a.of.device, b.of.device) ||
    compare(a.of.layer + a.of.mechanism, b.of.layer + b.of.mechanism)
  );
}

/** One vote for each observer, target, network and hour: blocked if at least half of its measurements are. */
function castVotes(measurements: readonly Vote[]): Vote[] {
  const votes: Vote[] = [];
  for (const ofHour of groupBy(measurements, ({ time }) => startOfHour(time) / HOUR).values()) {
    if (new Set(ofHour.map(({ observer }) => observer)).size === ofHour.length) {
      for (const vote of ofHour) votes.push(vote);
      continue;
    }
    const ballots = groupBy(ofHour, ({ observer, of }) => `${observer}/${of.probe_asn}/${of.target}`);
    const cast = [...ballots.values()].flatMap((own) => {
      const isBlocked = own.filter(({ blocked }) => blocked).length * 2 >= own.length;
      return own.find(({ blocked }) => blocked === isBlocked) ?? [];
    });
    for (const vote of cast.sort(inOrder)) votes.push(vote);
  }
  return votes;
}

function votesIn(rows: readonly MeasurementsRow[]): Vote[] {
  const strata = new Map<string, number>();
  const measurements: Vote[] = [];
  for (const row of rows) {
    const place = `${row.probe_asn}/${row.resolver_asn}`;
    if (!strata.has(place)) strata.set(place, strata.size);
    const isRefusal = row.layer === '' && natureOf(row.mechanism) === 'server_refusal';
    const of: Circumstances = {
      target: row.target,
      probe_asn: row.probe_asn,
      usesIspResolver: row.resolver_asn === row.probe_asn,
      stratum: strata.get(place) ?? 0,
      observer_kind: row.observer_kind,
      software_version: row.software_version,
      device: `${place}/${row.software_name}/${row.software_version}/${row.network_type}`,
      rules: `${row.rule_set}/${row.analysis_rules_version}`,
      fingerprints_snapshot: row.fingerprints_snapshot,
      layer: isRefusal ? 'http' : row.layer,
      isRefusal,
      mechanism: row.mechanism,
    };
    for (const [index, time] of row.times.entries()) {
      measurements.push({ time, observer: row.observers[index] ?? 0, blocked: of.layer !== '', of });
    }
  }
  return castVotes(measurements.sort(inOrder));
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

  const sizes = await db.query<{ probe_cc: string; n_rows: number }>(statement('countries'), { ...range });
  for (const share of chunksOf(sizes, { weight: ROWS_PER_SCREEN }, ({ n_rows }) => n_rows)) {
    const countries = share.map(({ probe_cc }) => probe_cc);
    const screened = await db.query<Family>(statement('screen'), { ...range, countries, fewest });
    const wanted = screened.filter((family) => daysOf(family).length > 0);
    for (const families of chunksOf(wanted, READ_LIMITS, ({ measurements }) => measurements)) {
      const rows = await db.query<MeasurementsRow>(statement('votes'), {
        ...range,
        countries: setOf(families.map(({ probe_cc }) => probe_cc)),
        families: families.map(({ family }) => family),
      });
      const byFamily = groupBy(rows, (row) => `${row.probe_cc}/${row.family}`);
      for (const family of families) {
        // Two sites can have the same hash.
        const sites = groupBy(byFamily.get(`${family.probe_cc}/${family.family}`) ?? [], (row) => siteOf(row.target));
        for (const own of sites.values())
          yield { probe_cc: family.probe_cc, votes: votesIn(own), days: daysOf(family) };
      }
    }
  }
}
