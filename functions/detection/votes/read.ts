import { TupleParam } from '@clickhouse/client';
import { DETECTION } from '../../../rules/detection.js';
import { serviceOf } from '../../../rules/services.js';
import { windowOf } from '../../ledger/calendar.js';
import { sql } from '../../platform/assets.js';
import { entryOf, groupBy, setOf } from '../../platform/collections.js';
import type { Database } from '../../platform/database/database.js';
import type { Seconds } from '../../platform/time.js';
import { type Series, symptomOf, type Vote } from './vote.js';

const { mostVotes, pastVotes } = DETECTION.screen;
/** For the share of `mostVotes` that each series may have, a service is taken to have this many. */
const SERIES_PER_SERVICE = 10;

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

interface Row extends Pick<Series, 'target' | 'probe_asn'> {
  readonly probe_cc: string;
  readonly latest: readonly Fields[];
}

const symptoms = new Map<string, string>();

function voteOf(fields: Fields, probe_asn: number): Vote & { is_page: boolean } {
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

/** A series for each network, and on each for every page too if the country has measured several. */
function seriesOfTarget(target: string, rows: readonly Row[]): Series[] {
  const service = serviceOf(target);
  const networks = rows.map(({ probe_asn, latest }) => ({
    probe_asn,
    votes: latest.map((fields) => voteOf(fields, probe_asn)),
  }));
  const pages = setOf(networks.flatMap(({ votes }) => votes.map(({ input }) => input))).filter(Boolean);
  return networks.flatMap(({ probe_asn, votes }) => [
    { service, target, input: '', probe_asn, votes: votes.filter(({ is_page }) => !is_page) },
    ...[...groupBy(pages.length > 1 ? votes : [], ({ input }) => input)]
      .filter(([input]) => input !== '')
      .map(([input, own]) => ({ service, target, input, probe_asn, votes: own })),
  ]);
}

/** Names the services of some countries for a statement. */
export function serviceKeys(wanted: ReadonlyMap<string, readonly string[]>): TupleParam[] {
  return [...wanted].flatMap(([probe_cc, ids]) => ids.map((id) => new TupleParam([probe_cc, id])));
}

/** The series of the wanted services of each country, over the window of a day. */
export async function readSeries(
  db: Database,
  wanted: ReadonlyMap<string, readonly string[]>,
  day: Seconds,
): Promise<Map<string, Series[]>> {
  const pastOf = ({ length }: readonly string[]): number =>
    Math.max(pastVotes.least, Math.min(pastVotes.most, Math.floor(mostVotes / (length * SERIES_PER_SERVICE))));
  const rows = await db.query<Row>(sql('detection/read_votes'), {
    day,
    window: windowOf(day).from,
    keys: serviceKeys(wanted),
    countries: [...wanted.keys()],
    past_votes: [...wanted.values()].map(pastOf),
  });
  return new Map(
    [...groupBy(rows, ({ probe_cc }) => probe_cc)].map(([probe_cc, own]) => [
      probe_cc,
      [...groupBy(own, ({ target }) => target)].flatMap(([target, ofTarget]) => seriesOfTarget(target, ofTarget)),
    ]),
  );
}
