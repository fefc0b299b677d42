import { z } from 'zod';

const time = z.iso.datetime();
const count = z.int();

export const countsSchema = z.object({
  n_failed: count.describe('Votes: what one observer found of one target in one hour'),
  n_ok: count,
  n_down: count.describe('The test helper failed too'),
  n_unknown: count,
  n_before: count.describe('The votes of the 400 days before, which make the baseline'),
  n_failed_before: count,
  n_failed_measurements: count,
});

const votes = countsSchema.extend({ target: z.string(), probe_asn: z.int() });

const totals = countsSchema.extend({
  n_probes: count.describe('The probes that failed'),
  n_sessions: count.describe('The sessions without a probe id that failed'),
  first_failed_at: time.nullable(),
  last_failed_at: time.nullable(),
  last_voted_at: time.nullable(),
});

const weighing = z.object({
  target: z.string(),
  hour: time.describe('It was weighed at the end of this hour'),
  kind: z.string().describe('The kind of event that won, or `chance`'),
  symptom: z.string(),
  asns: z.array(z.int()),
  onset: time,
  baseline: z.number().describe('The share of votes that were expected to show the symptom by chance'),
  evidence: z.number().describe('The log-likelihood ratio of a block against the baseline'),
  threshold: z.number(),
  scopes: z
    .array(z.object({ kind: z.string(), scope: z.string(), score: z.number() }))
    .describe('The block and its rivals, each with its evidence less its cost. The first won'),
});

export const whySchema = z.object({
  probe_cc: z.string(),
  site: z.string(),
  from: time.describe('Votes are counted from the onset of the block or of what was weighed, or else for a day'),
  to: time,
  is_stale: z.boolean().describe('Its data has changed since it was examined, or it never was'),
  totals,
  votes: z.array(votes),
  weighings: z.array(weighing).describe('One for each target. The first is the one that decided'),
  block: z
    .object({
      event_id: z.string(),
      kind: z.string(),
      started_at: time,
      detected_at: time,
      ended_at: time.nullable(),
      mark: z.string(),
      is_new: z.boolean(),
    })
    .nullable()
    .describe('The gravest block at that time, which may have been declared only later'),
  announced_at: time.nullable(),
  sentence: z.string(),
});

export type VoteCounts = z.output<typeof votes>;
export type VoteTotals = z.output<typeof totals>;
export type Weighing = z.output<typeof weighing>;
export type Why = z.output<typeof whySchema>;
