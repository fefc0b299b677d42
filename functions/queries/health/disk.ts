import { sumBy } from 'es-toolkit';
import { sql } from '../../platform/assets.js';
import { queryOne } from '../../platform/database/database.js';
import { DAY, type Seconds } from '../../platform/time.js';
import type { Check, CheckServices, Reading } from './check.js';

const WARNING_DAYS = 28;
/** Merges and deletions write a part before they free the old one, so this share of the tables' size must stay free. */
const ROOM_FOR_MERGES = 0.2;

type Sample = readonly [time: Seconds, freeBytes: number];

export interface Disk {
  readonly free_bytes: number;
  readonly own_bytes: number;
  /** Of the last week. */
  readonly samples: readonly Sample[];
}

/** By least squares, since any two samples may differ by a merge. Less than a day of them shows no trend. */
function bytesUsedInDay(samples: readonly Sample[]): number | undefined {
  const times = samples.map(([time]) => time);
  if (Math.max(...times) - Math.min(...times) < DAY) return undefined;
  const middle = sumBy(times, (time) => time) / times.length;
  const covariance = sumBy(samples, ([time, free]) => (time - middle) * free);
  return (-DAY * covariance) / sumBy(times, (time) => (time - middle) ** 2);
}

export function diskReading({ free_bytes, own_bytes, samples }: Disk): Reading {
  const gigabytes = (bytes: number): string => `${(bytes / 1e9).toFixed(1)} GB`;
  const free = `${gigabytes(free_bytes)} free`;
  const room = free_bytes - ROOM_FOR_MERGES * own_bytes;
  if (room <= 0)
    return { ok: false, value: 0, detail: `${free}, too little to merge ${gigabytes(own_bytes)} of tables` };
  const daily = bytesUsedInDay(samples);
  if (daily === undefined || daily < 1)
    return {
      ok: true,
      value: null,
      detail: `${free}; ${daily === undefined ? 'no trend is known yet' : 'not filling'}`,
    };
  const days = Math.floor(room / daily);
  const detail = `${free}; at ${gigabytes(daily)} a day it is full in ${days} days (limit ${WARNING_DAYS})`;
  return { ok: days >= WARNING_DAYS, value: days, detail };
}

/** Adds a sample for the forecast. The checks themselves write nothing, since the API runs them too. */
export function sampleDisk({ db, now }: CheckServices): Promise<void> {
  return db.command('INSERT INTO ledger_disk SELECT hostName(), {now:DateTime}, filesystemAvailable()', {
    now: Math.floor(now()),
  });
}

export const DISK_CHECK: Check = {
  name: 'disk-space',
  severity: 'routine',
  description: "At last week's rate, the disk of ClickHouse is full within four weeks",
  unit: 'days',
  async read({ db, now }) {
    const disk = await queryOne<Disk & { is_cloud: number }>(db, sql('health/disk'), { now: Math.floor(now()) });
    return disk.is_cloud
      ? { ok: true, value: null, detail: 'ClickHouse Cloud has no disk to fill' }
      : diskReading(disk);
  },
};
