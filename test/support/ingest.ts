import { randomUUID } from 'node:crypto';
import { ingest, plan } from '../../functions/observations/handler.js';
import type { Services } from '../../functions/platform/services.js';

/** Runs tier 1 alone, over paths or else over the archive, and adds up what its batches report. */
export async function runTier1(services: Services, paths?: string[], scope: object = {}) {
  const own = { ...services, paths };
  const planned = await plan.run({ scope, run_id: randomUUID(), round: 0 }, own);
  const totals = {
    objects: 0,
    damaged: 0,
    failed: 0,
    read: 0,
    ingested: 0,
    unsupported: 0,
    filtered: 0,
    rejected: 0,
    observations: 0,
  };
  for (const batch of planned.batches) {
    const result = await ingest.run({ scope, plan_id: planned.plan_id, batch }, own);
    for (const [name, count] of Object.entries(result)) totals[name as keyof typeof totals] += count;
  }
  return { ...planned, ...totals };
}

export const TIER1_TABLES = ['measurements', 'obs_web', 'obs_web_ctrl', 'obs_http_middlebox'];

/** All that tier 1 shows, less the versions, for comparing two databases. */
export async function tier1Rows({ db }: Services) {
  const rows: Record<string, any[]> = {};
  for (const table of TIER1_TABLES) {
    const order = table === 'measurements' ? '' : ', observation_idx';
    rows[table] = await db.query(`SELECT * EXCEPT (row_version) FROM ${table} FINAL ORDER BY measurement_id${order}`);
  }
  return rows;
}
