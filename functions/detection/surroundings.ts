import { TupleParam } from '@clickhouse/client';
import { DETECTION } from '../../rules/detection.js';
import type { Database } from '../platform/database/database.js';
import { DAY, HOUR, type Seconds, startOfDay, stepsOf, type TimeRange } from '../platform/time.js';
import type { Candidate } from './candidates.js';
import { chunksOf, entryOf, groupBy, joined, setOf } from './collections.js';
import { hoursAround, judge, LOOK_BACK, mayBeExplained, type Surroundings } from './explanations.js';
import type { Report } from './ooni-rows.js';
import { statement } from './statements.js';
import { blockedOf, type Vote } from './vote.js';

type Key = readonly (string | number)[];

/** A server takes parameters in the URL, and a hostname can be long. */
const PARAMETER_BYTES = 40_000;

interface Lookup {
  readonly name: string;
  /** Each ends with a time. */
  readonly keys: readonly Key[];
  readonly params?: object;
}

/** Asks a statement for some keys, in order of time, so that each call reads few days. */
async function lookUp<Row>(db: Database, { name, keys, params }: Lookup): Promise<Row[]> {
  const timeOf = (key: Key): Seconds => Number(key.at(-1));
  const distinct = [...new Map(keys.map((key) => [key.join('\n'), key])).values()];
  distinct.sort((a, b) => timeOf(a) - timeOf(b));
  const replies: Row[][] = [];
  for (const chunk of chunksOf(distinct, { weight: PARAMETER_BYTES }, (key) => JSON.stringify(key).length)) {
    const days = chunk.map((key) => startOfDay(timeOf(key)));
    replies.push(
      await db.query<Row>(statement(name), {
        ...params,
        from: Math.min(...days),
        to: Math.max(...days) + DAY,
        keys: chunk.map((key) => new TupleParam([...key])),
      }),
    );
  }
  return replies.flat();
}

/** The whole days that an explanation may look at. */
function spanOf({ during, row }: Candidate, lookBack = 0): TimeRange {
  const [first] = during;
  if (!first) return { from: 0, to: 0 };
  const last = startOfDay(during.at(-1)?.time ?? first.time);
  return { from: Math.max(0, startOfDay(first.time - lookBack)), to: Math.min(row.day, last + DAY) + DAY };
}

/** A block that was always there and goes on pages nobody, so its networks are not examined. */
function networksOf({ during, row }: Candidate): number[] {
  return row.has_onset || row.ended_at !== null ? setOf(blockedOf(during).map((vote) => vote.of.probe_asn)) : [];
}

/** The hours in which other countries matter. With no onset to look back from, those are the ones around its failures. */
function hoursAbroad(candidate: Candidate): Seconds[] {
  if (candidate.row.has_onset) return stepsOf(spanOf(candidate, LOOK_BACK), HOUR);
  const { from, to } = spanOf(candidate);
  return [...hoursAround(candidate.during)].filter((hour) => hour >= from && hour < to);
}

async function readElsewhere(
  db: Database,
  candidates: readonly Candidate[],
): Promise<(candidate: Candidate) => Surroundings['elsewhere']> {
  const wanted = new Map<string, Map<Seconds, number>>();
  for (const candidate of candidates) {
    const hours = hoursAbroad(candidate);
    for (const target of candidate.row.targets) {
      const days = entryOf(wanted, target, () => new Map<Seconds, number>());
      for (const hour of hours)
        days.set(startOfDay(hour), (days.get(startOfDay(hour)) ?? 0) | (1 << ((hour % DAY) / HOUR)));
    }
  }
  const rows = await lookUp<{ target: string; hour: Seconds; tallies: [string, string, number, number][] }>(db, {
    name: 'elsewhere',
    keys: [...wanted].flatMap(([target, days]) => [...days].map(([day, hours]) => [target, hours, day])),
  });
  const found = new Map(
    rows.map(({ target, hour, tallies }) => [
      `${target}/${hour}`,
      tallies.map(([probe_cc, software_version, ok, blocked]) => ({ probe_cc, software_version, hour, ok, blocked })),
    ]),
  );
  return (candidate) =>
    joined(
      hoursAbroad(candidate).flatMap((hour) =>
        candidate.row.targets.map((target) => found.get(`${target}/${hour}`) ?? []),
      ),
    );
}

/** The lists are parallel, with an entry for each target. */
interface PanelRow {
  readonly probe_cc: string;
  readonly probe_asn: number;
  readonly hour: Seconds;
  readonly targets: readonly number[];
  readonly families: readonly number[];
  readonly oks: readonly number[];
  readonly blocks: readonly number[];
}

async function readPanel(
  db: Database,
  candidates: readonly Candidate[],
): Promise<(candidate: Candidate) => Surroundings['panel']> {
  const keysOf = (each: Candidate): Key[] =>
    networksOf(each).flatMap((asn) => stepsOf(spanOf(each), DAY).map((day) => [each.row.probe_cc, asn, day]));
  const params = { size: DETECTION.explanations.panelSize };
  const rows = await lookUp<PanelRow>(db, { name: 'panel', params, keys: candidates.flatMap(keysOf) });
  const found = groupBy(
    rows.map(({ probe_cc, probe_asn, hour, targets, families, oks, blocks }) => ({
      key: [probe_cc, probe_asn, startOfDay(hour)].join('/'),
      tallies: targets.map((target, at) => ({
        probe_asn,
        hour,
        target,
        family: families[at],
        ok: oks[at] ?? 0,
        blocked: blocks[at] ?? 0,
      })),
    })),
    ({ key }) => key,
  );
  return (candidate) => {
    const hours = keysOf(candidate).flatMap((key) => found.get(key.join('/')) ?? []);
    return joined(hours.map(({ tallies }) => tallies)).filter(({ family }) => family !== candidate.family);
  };
}

async function readWitnesses(
  db: Database,
  candidates: readonly Candidate[],
): Promise<(probe_cc: string, vote: Vote | undefined) => string> {
  const keyOf = (probe_cc: string, { of, target, blocked, time }: Vote): Key => [
    probe_cc,
    target,
    of.probe_asn,
    +blocked,
    time,
  ];
  const rows = await lookUp<{ key: Key; uid: string }>(db, {
    name: 'witnesses',
    keys: candidates.flatMap(({ row, witnesses }) =>
      Object.values(witnesses).flatMap((vote) => (vote ? [keyOf(row.probe_cc, vote)] : [])),
    ),
  });
  const uids = new Map(rows.map(({ key, uid }) => [key.join('\n'), uid]));
  return (probe_cc, vote) => (vote && uids.get(keyOf(probe_cc, vote).join('\n'))) ?? '';
}

/** Gives each candidate its kind, from what happened around it, and its witnesses. */
export async function examine(db: Database, candidates: readonly Candidate[]): Promise<Report[]> {
  const doubtful = candidates.filter(mayBeExplained);
  const [elsewhereOf, panelOf] = [await readElsewhere(db, doubtful), await readPanel(db, doubtful)];
  const uidOf = await readWitnesses(db, candidates);
  return candidates.map((candidate) => {
    const { row, witnesses, trace } = candidate;
    const judged = {
      ...row,
      ...(mayBeExplained(candidate) &&
        judge(candidate, { elsewhere: elsewhereOf(candidate), panel: panelOf(candidate) })),
      witness_before: uidOf(row.probe_cc, witnesses.witness_before),
      witness_during: uidOf(row.probe_cc, witnesses.witness_during),
      witness_after: uidOf(row.probe_cc, witnesses.witness_after),
    };
    return { row: judged, trace };
  });
}
