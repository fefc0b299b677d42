import { serviceOf } from '../../../rules/services.js';
import { type Symptom, symptomOf } from '../../../rules/symptoms.js';
import { type CoveredHour, isLoaded } from '../../ledger/coverage.js';
import { sql } from '../../platform/assets.js';
import { entryOf, setOf } from '../../platform/collections.js';
import type { Database } from '../../platform/database/database.js';
import { type Seconds, startOfDay, type TimeRange } from '../../platform/time.js';
import type { Abroad, AbroadRow } from '../model/rivals/abroad.js';
import type { Presence } from '../model/shutdowns.js';
import type { Outcome, Vote, VoteRow } from '../model/vote.js';

type Stored = [
  second: number,
  observer: number,
  target: string,
  input: string,
  probe_asn: number,
  resolver_asn: number,
  vote: number,
  observer_kind: number,
  device: number,
  software_version: string,
  layer: string,
  mechanism: string,
  address: string,
  address_asn: number,
  rules_id: number,
  fingerprints_id: number,
  fingerprinted_at: Seconds,
];

/** The values of two enums of `votes`. */
const OUTCOMES: Partial<Record<number, Outcome>> = { 2: 'down', 3: 'ok', 4: 'slow', 5: 'refused' };
const KINDS: Partial<Record<number, Vote['observer_kind']>> = { 1: 'probe', 2: 'session' };

const symptoms = new Map<string, Symptom>();

function outcomeOf(vote: number, mechanism: string): Outcome {
  return OUTCOMES[vote] ?? entryOf(symptoms, mechanism, () => symptomOf(mechanism));
}

/** The votes of some countries, by country and day, each in order of time. */
export async function readVotes(
  db: Database,
  countries: readonly string[],
  range: TimeRange,
): Promise<Map<string, Map<Seconds, VoteRow[]>>> {
  const rows = await db.query<{ code: string; start: Seconds; votes: Stored[] }>(sql('detection/read_votes'), {
    countries,
    ...range,
  });
  const found = new Map<string, Map<Seconds, VoteRow[]>>();
  for (const { code, start, votes } of rows) {
    const own = entryOf(
      entryOf(found, code, () => new Map<Seconds, VoteRow[]>()),
      startOfDay(start),
      () => [],
    );
    for (const row of votes.splice(0)) {
      const [second, observer, target, input, probe_asn, resolver_asn, vote, kind, device, software_version, layer] =
        row;
      const observer_kind = KINDS[kind] ?? 'measurement';
      own.push({
        time: start + second,
        outcome: outcomeOf(vote, row[11] || layer),
        observer,
        observer_kind,
        source: observer_kind === 'probe' ? observer : device,
        software_version,
        layer,
        address: row[12],
        visible_since: row[16],
        target,
        input,
        probe_asn,
        resolver_asn,
        is_dead_end: row[11] === 'dns.injection.dead_end',
        address_asn: row[13],
        rules_id: row[14],
        fingerprints_id: row[15],
      });
    }
  }
  return found;
}

/** Answers the model's questions about other countries up to some time, and reads each target as seldom as it can. */
export function abroadReader(db: Database, to: Seconds): (questions: ReadonlyMap<string, Seconds>) => Promise<Abroad> {
  const [abroad, readFrom] = [new Map<string, AbroadRow[]>(), new Map<string, Seconds>()];
  return async (questions) => {
    const missing = [...questions].filter(([target, from]) => from < (readFrom.get(target) ?? Infinity));
    if (missing.length === 0) return abroad;
    const targets = missing.map(([target]) => target);
    const from = startOfDay(missing.reduce((first, [, time]) => Math.min(first, time), to));
    const params = { targets, services: setOf(targets.map(serviceOf)), from: Math.max(0, from), to };
    for (const { target, rows } of await db.query<{
      target: string;
      rows: [Seconds, string, string, number, string, number][];
    }>(sql('detection/abroad'), params))
      abroad.set(
        target,
        rows.map(([hour, code, release, vote, mechanism, votes]) => [
          hour,
          code,
          release,
          outcomeOf(vote, mechanism),
          votes,
        ]),
      );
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
  type Row = { code: string; hours: [Seconds, number, number, number][] };
  const rows = await db.query<Row>(sql('detection/sources'), { countries, ...range });
  const hoursOf = new Map(rows.map(({ code, hours }) => [code, hours]));
  const world = new Map(hoursOf.get('')?.map(([hour, , , sessions]) => [hour, sessions]));
  return (probe_cc) => ({
    sources: (hoursOf.get(probe_cc) ?? []).map(([hour, probe_asn, source, sessions]) => ({
      hour,
      probe_asn,
      source,
      sessions,
    })),
    world: new Map(covered.filter((each) => isLoaded(each, probe_cc)).map(({ hour }) => [hour, world.get(hour) ?? 0])),
  });
}
