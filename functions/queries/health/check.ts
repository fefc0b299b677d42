import type { Services } from '../../platform/services.js';

export type CheckServices = Pick<Services, 'db' | 'config' | 'now'>;

export interface Reading {
  readonly ok: boolean;
  /** In the check's unit. Null if there is nothing to measure. */
  readonly value: number | null;
  readonly detail: string;
}

export interface Check {
  /** Also names its metrics, its alarm and its entry in docs/runbook.md. */
  readonly name: string;
  readonly severity: 'urgent' | 'routine';
  /** What it means when the check fails. */
  readonly description: string;
  readonly unit: 'hours' | 'days' | 'percent' | 'count';
  read(services: CheckServices): Promise<Reading>;
}

export interface Age {
  /** Like `the last backup`. */
  readonly of: string;
  /** Unix seconds; zero or undefined for never. */
  readonly time: number | undefined;
  readonly now: number;
  readonly maxHours: number;
}

/** A reading that fails if something is too old or has never happened. */
export function ageReading({ of, time, now, maxHours }: Age): Reading {
  if (!time) return { ok: false, value: null, detail: `${of}: none` };
  const hours = Math.round(Math.max(0, now - time) / 360) / 10;
  return { ok: hours <= maxHours, value: hours, detail: `${of}: ${hours} hours ago (limit ${maxHours})` };
}

export function percent(part: number, whole: number): number {
  return whole === 0 ? 0 : Math.round((10_000 * part) / whole) / 100;
}
