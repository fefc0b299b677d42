import { detectedDays } from '../../ledger/detected-days.js';
import { scoredHours } from '../../ledger/scored-hours.js';
import { REFERENCE_SETS, type ReferenceSet } from '../../ledger/snapshots.js';
import { sql } from '../../platform/assets.js';
import { queryOne } from '../../platform/database/database.js';
import { DAY, fromIso, HOUR, type Seconds, toIso } from '../../platform/time.js';
import { referenceStatus } from '../reference-status.js';
import { type Age, ageReading, type Check, type Reading } from './check.js';

/** The newest hour of data begins 90 minutes before its run, so this allows for one run that is missed. */
const MAX_DATA_HOURS = 4;
const RECENT = 3 * DAY;

/** Each is some three times the interval of the set's schedule. */
const MAX_REFERENCE_HOURS: Readonly<Record<ReferenceSet, number>> = {
  fingerprints: 4,
  test_lists: 3,
  asnmeta: 15 * 24,
  netinfo: 15 * 24,
};

/**
 * A source that is no longer updated still answers. OONI builds both monthly, from AS names that may change only quarterly.
 */
const MAX_UNCHANGED_DAYS: Readonly<Partial<Record<ReferenceSet, number>>> = { netinfo: 100, asnmeta: 200 };

/** Fails if the newest work is too old, or if any of these hours or days has failed. */
function freshness(age: Omit<Age, 'maxHours'>, failed: readonly Seconds[] = []): Reading {
  const reading = ageReading({ ...age, maxHours: MAX_DATA_HOURS });
  if (failed.length === 0) return reading;
  return { ...reading, ok: false, detail: `${reading.detail}; failed: ${failed.slice(0, 5).map(toIso).join(', ')}` };
}

const ingest: Check = {
  name: 'ingest-freshness',
  severity: 'urgent',
  description: 'No recent hour of the archive has been read',
  unit: 'hours',
  async read({ db, now }) {
    const { time } = await queryOne<{ time: Seconds }>(db, sql('health/newest_arrival'), { now: Math.floor(now()) });
    return freshness({ of: 'the newest arrival hour read', time, now: now() });
  },
};

const score: Check = {
  name: 'score-freshness',
  severity: 'urgent',
  description: 'No recent hour has been scored, or one failed',
  unit: 'hours',
  async read({ db, now }) {
    const hours = await scoredHours(db, { starts: { from: Math.floor(now()) - RECENT, to: Math.floor(now()) } });
    const time = hours.find(({ state }) => state === 'done')?.hour;
    const failed = hours.flatMap(({ hour, state }) => (state === 'failed' ? hour : []));
    return freshness({ of: 'the newest hour scored in three days', time, now: now() }, failed);
  },
};

const detect: Check = {
  name: 'detect-freshness',
  severity: 'urgent',
  description: 'Detection has not run on recent data, or failed on a day',
  unit: 'hours',
  async read({ db, now }) {
    const range = { from: Math.floor(now()) - RECENT, to: Math.floor(now()) };
    const { time } = await queryOne<{ time: Seconds }>(db, sql('health/newest_detection'), {
      from: range.to - DAY - HOUR,
    });
    const failed = (await detectedDays(db, range)).flatMap(({ day, state }) => (state === 'failed' ? day : []));
    return freshness({ of: 'the last detection on recent data', time, now: now() }, failed);
  },
};

function reference(set: ReferenceSet): Check {
  return {
    name: `reference-${set.replace('_', '-')}`,
    severity: 'routine',
    description: `The newest revision of ${set} was refused, or no new one has come for too long`,
    unit: 'hours',
    async read({ db, now }) {
      const status = (await referenceStatus(db)).find((each) => each.set === set);
      const time = status?.confirmed_at ? fromIso(status.confirmed_at) : undefined;
      const reading = ageReading({ of: 'the last good update', time, now: now(), maxHours: MAX_REFERENCE_HOURS[set] });
      if (status?.last_outcome === 'refused')
        return { ...reading, ok: false, detail: `refused: ${status.last_detail}` };
      const days = status?.valid_from ? Math.floor((now() - fromIso(status.valid_from)) / DAY) : 0;
      if (reading.ok && days > (MAX_UNCHANGED_DAYS[set] ?? Infinity))
        return { ...reading, ok: false, detail: `${status?.source} has had nothing new for ${days} days` };
      return status?.last_outcome === 'unreachable'
        ? { ...reading, detail: `${reading.detail}; ${status.last_detail}` }
        : reading;
    },
  };
}

const backup: Check = {
  name: 'backup-age',
  severity: 'routine',
  description: 'The newest backup is too old',
  unit: 'hours',
  async read({ db, now }) {
    const { time } = await queryOne<{ time: Seconds }>(
      db,
      'SELECT toUnixTimestamp(max(finished_at)) AS time FROM ledger_backups',
    );
    return ageReading({ of: 'the last backup', time, now: now(), maxHours: 6 });
  },
};

export const FRESHNESS_CHECKS: readonly Check[] = [ingest, score, detect, ...REFERENCE_SETS.map(reference), backup];
