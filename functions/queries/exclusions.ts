import { excludedSql } from '../ledger/set-aside.js';
import { sourceIdOf } from '../ledger/source-id.js';
import { sql } from '../platform/assets.js';
import { type Database, type Params, queryColumn, queryOne, takeVersion } from '../platform/database/database.js';
import { digestOf } from '../platform/digest.js';
import { UsageError } from '../platform/errors.js';
import { ALL_TIME, type Seconds, type TimeRange } from '../platform/time.js';

export const SUBJECTS = ['object', 'probe', 'release', 'network'] as const;
export type Subject = (typeof SUBJECTS)[number];

/** What may be shown of an exclusion. Times are ISO 8601; a period's open end is null. */
export interface Exclusion {
  readonly exclusion_id: string;
  readonly subject: Subject;
  /** Empty for a probe. */
  readonly value: string;
  readonly probe_cc: string;
  readonly since: string | null;
  readonly until: string | null;
  readonly reason: string;
  readonly excluded_at: string;
  readonly withdrawn_at: string | null;
}

export interface NewExclusion {
  readonly subject: Subject;
  /** As the table `exclusions` holds it. */
  readonly value: string;
  readonly probe_cc?: string;
  /** Of start times. */
  readonly range: TimeRange;
  readonly reason: string;
}

/** Those in force first, then the latest. */
export function listExclusions(db: Database): Promise<Exclusion[]> {
  return db.query(sql('queries/exclusions'), { end: ALL_TIME.to });
}

/** How many measurements an exclusion in force covers. */
export async function countExcluded(db: Database, exclusion_id: string, range: TimeRange): Promise<number> {
  const ids = excludedSql({ which: 'exclusion_id = {exclusion_id:String}' });
  const statement = `SELECT uniqExact(measurement_id) AS n FROM (${ids})`;
  return (await queryOne<{ n: number }>(db, statement, { ...range, exclusion_id })).n;
}

/** The probe that made a measurement or, if it sends no id, the session. */
export async function probeOf(db: Database, uid: string): Promise<{ value: string; has_id: number } | undefined> {
  const owners = sql('queries/uid_owners', { uids: '[{uid:String}]' });
  const statement = sql('queries/probe_of', { uploaders: sql('ledger/uploaders'), owners });
  const [probe] = await db.query<{ value: string; has_id: number }>(statement, { uid });
  return probe?.value ? probe : undefined;
}

async function excludeObject(db: Database, row: { exclusion_id: string; value: string }): Promise<void> {
  const { exclusion_id, value } = row;
  const reads = await db.query<{ object_key: string; etag: string }>(
    'SELECT DISTINCT object_key, etag FROM ledger_ingests WHERE object_key = {value:String}',
    { value },
  );
  if (reads.length === 0) throw new UsageError(`No object "${value}" has been read. ledger_ingests has their keys`);
  await db.command(sql('queries/exclude_object'), { ...row, source_ids: reads.map(sourceIdOf) });
  if (!(await listExclusions(db)).some((each) => each.exclusion_id === exclusion_id))
    throw new UsageError(`${value} gave no measurement in this period`);
}

/** The start hours in which an exclusion covers any measurement. Those that come later make their hours stale anyway. */
function hoursCovered(db: Database, exclusion: Params): Promise<Seconds[]> {
  return queryColumn(db, sql('queries/covered_hours', { covers: sql('ledger/covers') }), exclusion);
}

/** Records an exclusion, which makes the verdicts, flags and votes of its hours stale, and returns its id. The same one again replaces it. */
export async function exclude(db: Database, request: NewExclusion, now: Seconds): Promise<string> {
  const { subject, value, probe_cc = '', range, reason } = request;
  // Hashed again and truncated, so that the public id reveals nothing about a probe's id.
  const exclusion_id = digestOf([subject, digestOf(value), probe_cc, range.from, range.to]).slice(0, 8);
  const row = {
    ...{ exclusion_id, subject, value, probe_cc, reason, since: range.from, until: range.to },
    ...{ excluded_at: Math.floor(now), row_version: await takeVersion(db) },
  };
  await (subject === 'object'
    ? excludeObject(db, row)
    : db.insert('exclusions', [{ ...row, start_hours: await hoursCovered(db, row) }]));
  return exclusion_id;
}

/** Takes an exclusion back. Its record stays. */
export async function withdrawExclusion(db: Database, exclusion_id: string, now: Seconds): Promise<void> {
  const [exclusion] = await db.query<{ start_hours: Seconds[] }>(
    `SELECT subject, value, probe_cc, toUInt32(since) AS since, toUInt32(until) AS until, start_hours
     FROM exclusions FINAL WHERE exclusion_id = {exclusion_id:String}`,
    { exclusion_id },
  );
  if (!exclusion) return;
  const hours = [...new Set([...exclusion.start_hours, ...(await hoursCovered(db, exclusion))])];
  await db.command(
    `INSERT INTO exclusions SELECT * REPLACE ({now:DateTime} AS withdrawn_at, {hours:Array(UInt32)} AS start_hours, {version:UInt64} AS row_version)
     FROM (SELECT * FROM exclusions FINAL WHERE exclusion_id = {exclusion_id:String} AND withdrawn_at IS NULL)`,
    { exclusion_id, hours, now: Math.floor(now), version: await takeVersion(db) },
  );
}
