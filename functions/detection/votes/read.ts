import { DETECTION } from '../../../rules/detection.js';
import { serviceOf } from '../../../rules/services.js';
import { windowOf } from '../../ledger/calendar.js';
import { votesSql } from '../../ledger/voted-hours.js';
import { sql } from '../../platform/assets.js';
import { entryOf, groupBy } from '../../platform/collections.js';
import type { Database } from '../../platform/database/database.js';
import { DAY, type Seconds } from '../../platform/time.js';
import { type Series, symptomOf, type Vote } from './vote.js';

const { mostVotes, pastVotes, seriesPerService } = DETECTION.screen;

/** As `read_votes.sql` lists them. */
type Fields = [
  time: Seconds,
  observer: number,
  is_page: boolean,
  input: string,
  vote: Vote['vote'],
  layer: string,
  mechanism: string,
  resolver_asn: number,
  address: string,
  took_ms: number,
  observer_kind: Vote['observer_kind'],
  software_version: string,
  device: number,
  rules_id: number,
  fingerprints_id: number,
  is_cut_off: boolean,
];

/** A service on one network, or with AS 0 on all, and how many of each target's votes from before the day. */
export interface Wanted {
  readonly probe_cc: string;
  readonly service_id: string;
  readonly probe_asn: number;
  readonly past: number;
}

/** The votes on one target and its pages on one network, as they are read. */
export interface Track extends Omit<Wanted, 'past'> {
  readonly target: string;
  readonly votes: readonly (Vote & { readonly is_page: boolean })[];
}

const symptoms = new Map<string, string>();

function voteOf(fields: Fields, probe_asn: number): Track['votes'][number] {
  const [time, observer, is_page, input, vote, layer, mechanism, resolver_asn, address, took_ms] = fields;
  const [, , , , , , , , , , observer_kind, software_version, device, rules_id, fingerprints_id, is_cut_off] = fields;
  return {
    time,
    observer,
    is_page,
    input,
    vote,
    layer,
    mechanism,
    symptom: vote === 'blocked' ? entryOf(symptoms, layer + mechanism, () => symptomOf(layer, mechanism)) : vote,
    probe_asn,
    resolver_asn,
    address,
    took_ms,
    observer_kind,
    software_version,
    device,
    rules_id,
    fingerprints_id,
    is_cut_off,
  };
}

/** The more services a country's day reads, the fewer earlier votes each series may have. */
export function pastVotesFor(services: number): number {
  return Math.max(pastVotes.least, Math.min(pastVotes.most, Math.floor(mostVotes / (services * seriesPerService))));
}

/** The series of some tracks as they stood at a time: one for each, and one for each page too if a target has had several. */
export function seriesOf(
  tracks: readonly Track[],
  { day, until, past }: { day: Seconds; until: Seconds; past: number },
): Series[] {
  return [...groupBy(tracks, ({ target }) => target)].flatMap(([target, own]) => {
    const service = serviceOf(target);
    const pages = new Set<string>();
    const networks = own.flatMap(({ probe_asn, votes: all }) => {
      const countBefore = (limit: Seconds): number => all.findLastIndex(({ time }) => time < limit) + 1;
      const votes = all.slice(Math.max(0, countBefore(day) - past), countBefore(until));
      for (const { input } of votes) if (input !== '') pages.add(input);
      return votes.length > 0 ? { probe_asn, votes } : [];
    });
    return networks.flatMap(({ probe_asn, votes }) => [
      { service, target, input: '', probe_asn, votes: votes.filter(({ is_page }) => !is_page) },
      ...[...groupBy(pages.size > 1 ? votes : [], ({ input }) => input)]
        .filter(([input]) => input !== '')
        .map(([input, ofPage]) => ({ service, target, input, probe_asn, votes: ofPage })),
    ]);
  });
}

/** For `wanted.sql`. A list of tuples would pass the limit on the elements of a statement, and lists of values do not. */
export function columnsOf(wanted: readonly Wanted[]): object {
  return {
    countries: wanted.map(({ probe_cc }) => probe_cc),
    service_ids: wanted.map(({ service_id }) => service_id),
    asns: wanted.map(({ probe_asn }) => probe_asn),
    pasts: wanted.map(({ past }) => past),
  };
}

/** How many services each of some countries measured on the day before, read or not. */
export async function countServices(
  db: Database,
  countries: readonly string[],
  day: Seconds,
): Promise<Map<string, number>> {
  if (countries.length === 0) return new Map();
  const votes = votesSql('current_votes', { from: '{from:DateTime}', where: 'true' });
  const rows = await db.query<{ probe_cc: string; n_services: number }>(sql('detection/count_services', { votes }), {
    countries,
    ...{ from: Math.max(0, day - DAY), to: day },
  });
  const counts = new Map(rows.map(({ probe_cc, n_services }) => [probe_cc, n_services]));
  return new Map(countries.map((probe_cc) => [probe_cc, counts.get(probe_cc) ?? 0]));
}

/** The wanted votes in the window of a day. */
export async function readTracks(db: Database, wanted: readonly Wanted[], day: Seconds): Promise<Track[]> {
  if (wanted.length === 0) return [];
  const statement = votesSql('read_votes', { wanted: sql('detection/wanted') });
  const rows = await db.query<Omit<Track, 'votes'> & { latest: Fields[] }>(statement, {
    ...columnsOf(wanted),
    ...windowOf(day),
    day,
  });
  return rows.map(({ latest, ...track }) => ({
    ...track,
    votes: latest.map((fields) => voteOf(fields, track.probe_asn)),
  }));
}
