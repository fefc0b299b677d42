import { z } from 'zod';
import { scopeSchema } from '../platform/scope.js';

const count = z.number().default(0);
const caught = z.object({ Error: z.string(), Cause: z.string().default('') });

const ingestCounts = {
  objects: count,
  damaged: count,
  failed: count,
  read: count,
  ingested: count,
  unsupported: count,
  filtered: count,
  rejected: count,
  observations: count,
};

/** What one batch reported, or the name of the error that it ended with. */
const batchSchema = z.object({ ...ingestCounts, lost: z.string().optional() });

export const ingestTotalsSchema = z.object({
  ...ingestCounts,
  rounds: count,
  listed: count,
  skipped: count,
  remaining: count,
  lost_batches: count,
  lost_to: z.string().optional(),
  error: caught.optional(),
});

export const loopSchema = z.object({
  rounds: count,
  done: count,
  failed: count,
  remaining: count,
  error: caught.optional(),
});

/** What the `window` state machine has gathered when it reaches its last state. */
export const windowStateSchema = z.object({
  scope: scopeSchema,
  effort: z.string(),
  ingest: ingestTotalsSchema,
  tier2: z.object({ score: loopSchema, quality: loopSchema }).prefault({ score: {}, quality: {} }),
  detect: loopSchema.extend({ changepoints: count }),
  fold: z.object({ events: count, changed: count, error: caught.optional() }),
  gate: z.object({ paused: z.boolean() }).default({ paused: false }),
  deliver: loopSchema.extend({ announced: count }),
});

export type IngestTotals = z.output<typeof ingestTotalsSchema>;
export type WindowState = z.output<typeof windowStateSchema>;

/** A round of ingestion, with the totals of those before it. */
export const roundSchema = z.object({
  totals: ingestTotalsSchema,
  plan: z.object({ listed: z.number(), skipped: z.number(), remaining: z.number() }),
  batches: z.array(batchSchema),
});

export function addRound({ totals, plan, batches }: z.output<typeof roundSchema>): IngestTotals {
  const sum = {
    ...totals,
    rounds: totals.rounds + 1,
    listed: Math.max(totals.listed, plan.listed),
    skipped: Math.max(totals.skipped, plan.skipped),
    remaining: plan.remaining,
  };
  for (const batch of batches) {
    for (const key of Object.keys(ingestCounts) as (keyof typeof ingestCounts)[]) sum[key] += batch[key];
    if (batch.lost) Object.assign(sum, { lost_batches: sum.lost_batches + 1, lost_to: batch.lost });
  }
  // A damaged postcan may have a twin, which the next round's plan will take.
  if (sum.damaged > totals.damaged) sum.remaining ||= 1;
  return sum;
}
