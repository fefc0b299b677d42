import { DETECTION } from '../../rules/detection.js';
import { ingestedHours } from '../ledger/hours.js';
import { spanOf } from '../ledger/steps.js';
import { sql } from '../platform/assets.js';
import { type Database, takeVersion } from '../platform/database/database.js';
import { digestOf } from '../platform/digest.js';
import type { Services } from '../platform/services.js';
import { HOUR, type Seconds, startOfDay, stepsOf, type TimeRange } from '../platform/time.js';
import { chunksOf, entryOf, setOf } from './collections.js';
import { SHARDS, statement } from './statements.js';

/** These bound the memory of one statement, and its parameters. */
const AT_ONCE = { weight: 1_700_000, count: 1000 };

const PACKS = [
  { table: 'hourly_votes', name: 'pack_votes', rows: SHARDS },
  { table: 'hourly_sessions', name: 'pack_sessions', rows: 1 },
];

/** The rows of tier 2 in each hour of the days on which these hours lie. */
async function sizesAround(db: Database, hours: readonly Seconds[]): Promise<Map<Seconds, number>> {
  if (hours.length === 0) return new Map();
  const days = setOf(hours.map(startOfDay));
  const rows = await db.query<{ hour: Seconds; n_rows: number }>(sql('detection/hour_sizes'), { days });
  return new Map(rows.map(({ hour, n_rows }) => [hour, n_rows]));
}

/** For each hour that holds anything, values that change when its measurements, judgments or exclusions do. */
async function inputsByHour(db: Database, range: TimeRange): Promise<Map<Seconds, unknown[]>> {
  const inputs = new Map<Seconds, unknown[]>();
  const judged = await db.query<{ hour: Seconds; digest: string; is_surveyed: boolean }>(sql('detection/hour_inputs'), {
    ...range,
  });
  for (const { hour, digest } of [...judged, ...(await ingestedHours(db, { starts: range }))]) {
    entryOf(inputs, hour, () => []).push(digest);
  }
  // Rows that were imported or restored have no survey until `oonipipe detect` makes one, and are history all the same.
  const surveyed = new Set(judged.filter(({ is_surveyed }) => is_surveyed).map(({ hour }) => hour));
  const others = stepsOf(range, HOUR).filter((hour) => !surveyed.has(hour));
  for (const [hour, size] of await sizesAround(db, others)) {
    if (!surveyed.has(hour)) entryOf(inputs, hour, () => []).push(size);
  }
  return inputs;
}

/**
 * Brings the compact copies that detection reads up to date, for some whole days. Each row holds the digest of its
 * inputs, so an hour that a crash cut short, or that was deleted, is simply packed again.
 */
export async function packHours({ db, signal }: Services, range: TimeRange): Promise<void> {
  const version = await takeVersion(db);
  const inputs = await inputsByHour(db, range);
  const prompt = DETECTION.shutdown.promptSeconds;
  for (const { table, name, rows } of PACKS) {
    const pack = statement(name);
    // The version stands for what the statement does not spell out, such as the view that it reads.
    const method = digestOf([pack, prompt, DETECTION.version]);
    const digestFor = (hour: Seconds): string => digestOf([method, inputs.get(hour)]);
    const present = await db.query<{ start: Seconds; packed: string }>(sql('detection/packed_hours', { table }), {
      ...range,
      rows,
    });
    const digests = new Map(present.map(({ start, packed }) => [start, packed]));
    const stale = setOf([...inputs.keys(), ...digests.keys()]).filter((hour) => digests.get(hour) !== digestFor(hour));
    const sizes = await sizesAround(db, stale.length > 24 ? stale : []);
    for (const hours of chunksOf(stale, AT_ONCE, (hour) => sizes.get(hour) ?? 0)) {
      signal.throwIfAborted();
      const { from, to } = spanOf(hours);
      await db.command(pack, { from, to: to - 1 + HOUR, hours, digests: hours.map(digestFor), prompt, version });
    }
  }
}
