import type { Services } from '../../functions/platform/services.js';

export const TOO_MUCH = Object.assign(new Error('Memory limit exceeded'), { type: 'MEMORY_LIMIT_EXCEEDED' });

/** Inserts into a table fail with this error, if `when` holds for their rows. */
export function failingInserts(services: Services, error: Error, table: string, when = (_: any[]) => true): Services {
  const { db } = services;
  const insert: typeof db.insert = (into, rows) =>
    into === table && when([...rows]) ? Promise.reject(error) : db.insert(into, rows);
  return { ...services, db: { ...db, insert } };
}

/** Every day of this country fails to be detected. */
export function brokenIn(services: Services, probe_cc: string): Services {
  return failingInserts(services, new Error('Broken'), 'ledger_days', (rows) =>
    rows.some((row) => row.probe_cc === probe_cc && row.step === 'detect' && row.status === 'started'),
  );
}
