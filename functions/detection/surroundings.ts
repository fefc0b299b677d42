import { TupleParam } from '@clickhouse/client';
import { DETECTION } from '../../rules/detection.js';
import { siteOf } from '../../rules/targets.js';
import type { Database } from '../platform/database/database.js';
import { DAY, type Seconds, startOfDay, stepsOf, type TimeRange } from '../platform/time.js';
import type { Candidate } from './candidates.js';
import { chunksOf, groupBy, setOf } from './collections.js';
import { judge, LOOK_BACK, type Surroundings } from './explanations.js';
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
        leading: setOf(chunk.map(([first]) => String(first))),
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

async function readSurroundings(
  db: Database,
  candidates: readonly Candidate[],
): Promise<(candidate: Candidate) => Surroundings> {
  const lookBackOf = ({ row }: Candidate): number => (row.has_onset ? LOOK_BACK : 0);
  const elsewhere = await lookUp<Surroundings['elsewhere'][number]>(db, {
    name: 'elsewhere',
    keys: candidates.flatMap((each) =>
      stepsOf(spanOf(each, lookBackOf(each)), DAY).flatMap((day) => each.row.targets.map((target) => [target, day])),
    ),
  });
  const panel = await lookUp<Surroundings['panel'][number]>(db, {
    name: 'panel',
    params: { size: DETECTION.explanations.panelSize },
    keys: candidates.flatMap((each) =>
      networksOf(each).flatMap((asn) => stepsOf(spanOf(each), DAY).map((day) => [each.row.probe_cc, asn, day])),
    ),
  });
  const byTarget = groupBy(elsewhere, (row) => `${row.target}/${startOfDay(row.hour)}`);
  const byNetwork = groupBy(panel, (row) => `${row.probe_cc}/${row.probe_asn}/${startOfDay(row.hour)}`);
  return (candidate) => {
    const { probe_cc, targets } = candidate.row;
    const site = siteOf(targets[0] ?? '');
    return {
      elsewhere: stepsOf(spanOf(candidate, lookBackOf(candidate)), DAY).flatMap((day) =>
        targets.flatMap((target) => byTarget.get(`${target}/${day}`) ?? []),
      ),
      panel: networksOf(candidate)
        .flatMap((asn) =>
          stepsOf(spanOf(candidate), DAY).flatMap((day) => byNetwork.get(`${probe_cc}/${asn}/${day}`) ?? []),
        )
        .filter((row) => siteOf(row.target) !== site),
    };
  };
}

async function readWitnesses(
  db: Database,
  candidates: readonly Candidate[],
): Promise<(probe_cc: string, vote: Vote | undefined) => string> {
  const keyOf = (probe_cc: string, { of, blocked, time }: Vote): Key => [
    probe_cc,
    of.target,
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
  const surroundingsOf = await readSurroundings(db, candidates);
  const uidOf = await readWitnesses(db, candidates);
  return candidates.map((candidate) => {
    const { row, witnesses, trace } = candidate;
    const judged = {
      ...row,
      ...judge(candidate, surroundingsOf(candidate)),
      witness_before: uidOf(row.probe_cc, witnesses.witness_before),
      witness_during: uidOf(row.probe_cc, witnesses.witness_during),
      witness_after: uidOf(row.probe_cc, witnesses.witness_after),
    };
    return { row: judged, trace };
  });
}
