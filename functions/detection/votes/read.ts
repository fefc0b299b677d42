import { serviceOf } from '../../../rules/services.js';
import { type Symptom, symptomOf } from '../../../rules/symptoms.js';
import { DETAIL_FRAGMENTS, READ_DETAILS, type ReadDetail } from '../../../rules/vote-details.js';
import { type CoveredHour, isLoaded } from '../../ledger/coverage.js';
import { sql } from '../../platform/assets.js';
import { entryOf, groupBy, setOf } from '../../platform/collections.js';
import type { Database } from '../../platform/database/database.js';
import { type Seconds, startOfDay, type TimeRange } from '../../platform/time.js';
import type { Question } from '../model/rivals/abroad.js';
import type { Abroad, AbroadRow } from '../model/rivals/rival.js';
import type { Presence, SourceHour } from '../model/shutdowns.js';
import type { Outcome, Vote, VoteRow } from '../model/vote.js';

// A day has millions of votes, so they come as tuples, in the order of `read_votes.sql`.
type Who = [observer: number, kind: number, device: number, probe_asn: number];
type Found = [target: string, input: string, vote: number, mechanism: string, since: Seconds];
type Stored = [second: number, ...Who, ...Found, ...details: unknown[]];

type CountryVotes = Map<string, Map<Seconds, VoteRow[]>>;

/** The values of two enums of `votes`. */
const OUTCOMES: Partial<Record<number, Outcome>> = { 2: 'down', 3: 'ok', 4: 'slow', 5: 'refused' };
const KINDS: Partial<Record<number, Vote['observer_kind']>> = { 1: 'probe', 2: 'session' };

const symptoms = new Map<string, Symptom>();

function outcomeOf(vote: number, mechanism: string): Outcome {
  return OUTCOMES[vote] ?? entryOf(symptoms, mechanism, () => symptomOf(mechanism));
}

function voteOf(hour: Seconds, row: Stored): VoteRow {
  const [second, observer, kind, device, probe_asn, target, input, vote, mechanism, visible_since] = row;
  const observer_kind = KINDS[kind] ?? 'measurement';
  const found: Omit<VoteRow, ReadDetail> & Partial<Record<ReadDetail, unknown>> = {
    time: hour + second,
    outcome: outcomeOf(vote, mechanism),
    observer,
    observer_kind,
    source: observer_kind === 'probe' ? observer : device,
    visible_since,
    target,
    input,
    probe_asn,
    is_dead_end: mechanism === 'dns.injection.dead_end',
  };
  let at = row.length - READ_DETAILS.length;
  for (const name of READ_DETAILS) found[name] = row[at++];
  // The loop has added the fields that the type of `found` leaves out.
  return found as VoteRow;
}

/** The votes of some countries, by country and day, each in order of time. */
export async function readVotes(db: Database, countries: readonly string[], range: TimeRange): Promise<CountryVotes> {
  type Row = { code: string; start: Seconds; votes: Stored[] };
  const found: CountryVotes = new Map();
  const statement = sql('detection/read_votes', DETAIL_FRAGMENTS);
  for (const { code, start, votes } of await db.query<Row>(statement, { countries, ...range })) {
    const days = entryOf(found, code, () => new Map<Seconds, VoteRow[]>());
    const own = entryOf(days, startOfDay(start), () => []);
    for (const row of votes.splice(0)) own.push(voteOf(start, row));
  }
  return found;
}

/** Answers the model's questions about other countries up to some time, and reads each target as seldom as it can. */
export function abroadReader(db: Database, to: Seconds): (questions: readonly Question[]) => Promise<Abroad> {
  type Row = { target: string; rows: [Seconds, string, string, number, string, number][] };
  const [abroad, readFrom] = [new Map<string, AbroadRow[]>(), new Map<string, Seconds>()];
  const decoded = ({ rows }: Row): AbroadRow[] =>
    rows.map(([hour, code, release, vote, how, votes]) => [hour, code, release, outcomeOf(vote, how), votes]);
  return async (questions) => {
    const missing = questions.filter(([target, from]) => from < (readFrom.get(target) ?? Infinity));
    if (missing.length === 0) return abroad;
    const targets = setOf(missing.map(([target]) => target));
    const from = startOfDay(missing.reduce((first, [, time]) => Math.min(first, time), to));
    const params = { targets, services: setOf(targets.map(serviceOf)), from: Math.max(0, from), to };
    for (const row of await db.query<Row>(sql('detection/abroad'), params)) abroad.set(row.target, decoded(row));
    for (const target of targets) readFrom.set(target, from);
    return abroad;
  };
}

/** Who sent measurements from each of some countries, in the hours of a range that are loaded. */
export async function readPresence(
  db: Database,
  countries: readonly string[],
  { range, coverage }: { range: TimeRange; coverage: readonly CoveredHour[] },
): Promise<(probe_cc: string) => Presence | undefined> {
  const covered = coverage.filter(({ hour }) => hour >= range.from && hour < range.to);
  if (covered.length === 0) return () => undefined;
  const rows = await db.query<SourceHour & { code: string }>(sql('detection/sources'), { countries, ...range });
  const sourcesOf = groupBy(rows, ({ code }) => code);
  const world = new Map(sourcesOf.get('')?.map(({ hour, sessions }) => [hour, sessions]));
  return (probe_cc) => ({
    sources: sourcesOf.get(probe_cc) ?? [],
    world: new Map(covered.filter((each) => isLoaded(each, probe_cc)).map(({ hour }) => [hour, world.get(hour) ?? 0])),
  });
}
