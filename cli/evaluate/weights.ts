import { sumBy } from 'es-toolkit';
import { z } from 'zod';
import { groupBy } from '../../functions/platform/collections.js';

const stratumSchema = z.object({
  predicate: z.string(),
  frame_start: z.string(),
  frame_end: z.string(),
  scope: z.unknown().optional(),
  population_estimate: z.number().positive(),
});

const strataSchema = z.record(z.string(), stratumSchema.optional().catch(undefined));

/** The sampling designs of an export, by the id of each draw. An unreadable one is ignored. */
export const designsSchema = z.record(z.string(), z.object({ strata: strataSchema }).catch({ strata: {} })).catch({});
export type Designs = z.output<typeof designsSchema>;

interface Sampled {
  readonly label: string;
  readonly sampling_design_id?: string | null | undefined;
  readonly sampling_stratum?: string | null | undefined;
  readonly sampling_weight?: number | null | undefined;
}

export const isAdjudicated = ({ label }: Sampled): boolean => label !== 'unadjudicated' && label !== 'unusable';

/**
 * Weights each label by its stratum's population divided by the number of labels adjudicated in that stratum, over all
 * draws. A stored weight covers only its own draw, even an unfinished one, so it is used only where the design is missing.
 */
export function reweighted<Label extends Sampled>(labels: readonly Label[], designs: Designs): Label[] {
  const drawn = labels.filter(isAdjudicated).flatMap((label) => {
    const stratum = designs[label.sampling_design_id ?? '']?.strata?.[label.sampling_stratum ?? ''];
    return stratum?.population_estimate ? { label, ...stratum } : [];
  });
  const pools = groupBy(drawn, (each) =>
    JSON.stringify([each.predicate, each.frame_start, each.frame_end, each.scope]),
  );
  const weights = new Map<Label, number>();
  for (const pool of pools.values()) {
    // Each draw estimated the population anew.
    const draws = [...groupBy(pool, ({ label }) => label.sampling_design_id).values()];
    const population = sumBy(draws, ([first]) => first.population_estimate) / draws.length;
    for (const { label } of pool) weights.set(label, population / pool.length);
  }
  return labels.map((label) => ({ ...label, sampling_weight: weights.get(label) ?? label.sampling_weight }));
}
