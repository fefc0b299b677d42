import { z } from 'zod';
import { type Layer, LAYERS } from '../../../rules/rule.js';
import { INTERFERENCE } from '../../../rules/verdicts.js';
import { sql } from '../../platform/assets.js';
import { Conditions } from '../conditions.js';
import { facets, filterByCategories, filterByMechanisms } from '../facets.js';
import { fields, time } from '../fields.js';
import { asn, country, grain, GRAINS, hostname, MAX_GROUPS, range, text, withinLimit } from '../parameters.js';
import { defineRoute } from '../route.js';

const AXES = ['measurement_start_day', 'domain', 'probe_cc', 'probe_asn', 'test_name', 'input'] as const;
/** OONI's API lacks these, so a row has them only if they were asked for. */
const FACETS = ['category', 'mechanism'] as const;
const SCORES = ['blocked', 'down', 'ok'] as const;

const loniSchema = z
  .object({
    ...fields(z.number().nullable(), LAYERS.flatMap((layer) => SCORES.map((score) => `${layer}_${score}`)).join(' ')),
    ...fields(z.string().nullable(), LAYERS.map((layer) => `${layer}_blocked_outcome`).join(' ')),
    likely_blocked_protocols: z.array(z.tuple([z.string(), z.number()])),
    blocked_max_outcome: z.string(),
    blocked_max: z.number(),
  })
  .describe("Each score's own 95th percentile, which describes no one measurement. Prefer the counts and the witness");

const rowSchema = z.object({
  count: z.number(),
  blocked_count: z.int().describe('Measurements that are blocked, likely blocked or impaired'),
  conclusive_count: z.int(),
  anomaly_count: z.int().describe('Measurements with a blocked score of at least anomaly_sensitivity'),
  witness: z.string().describe('The uid of the measurement with the highest blocked score'),
  loni: loniSchema,
  measurement_start_day: time.nullable(),
  ...fields(z.string().nullable(), 'domain probe_cc test_name input measurement_uid'),
  probe_asn: z.int().nullable(),
  ...fields(z.string().optional(), FACETS.join(' ')),
});

/** A layer's three percentiles, then its commonest failure. */
type LayerSummary = [number, number, number, string | null];
type Group = Omit<z.output<typeof rowSchema>, 'loni'> & { readonly layers: Readonly<Record<Layer, LayerSummary>> };

function layerSql(layer: Layer): string {
  const text = `if(startsWith(top_${layer}_failure, 'unknown_failure'), 'unknown_failure', top_${layer}_failure)`;
  const failure =
    layer === 'dns'
      ? `transform(ifNull(${text}, 'got_answer'), ['dns_nxdomain_error', 'android_dns_cache_no_data'], ['nxdomain', 'nxdomain'])`
      : `ifNull(${text}, '')`;
  // Weights are whole numbers, so that their sums do not depend on the order of the rows. The 1 breaks a tie at zero.
  const weights = `sumMap([${failure}], [toUInt64(${layer}_blocked * 1e9) + (${failure} != '')])`;
  const commonest = `nullIf(${weights}.1[indexOf(${weights}.2, arrayMax(${weights}.2))], '')`;
  return `(${SCORES.map((score) => `quantileExact(0.95)(${layer}_${score})`).join(', ')}, ${commonest})`;
}

function loniOf({ layers }: Group): z.output<typeof loniSchema> {
  const likely = LAYERS.map((layer): [string, number] => [`${layer}.${layers[layer][3] ?? 'none'}`, layers[layer][0]])
    .filter(([, blocked]) => blocked > 0.5)
    .sort((a, b) => b[1] - a[1]);
  const scores = LAYERS.flatMap((layer) =>
    [...SCORES, 'blocked_outcome'].map((name, index) => [`${layer}_${name}`, layers[layer][index]]),
  );
  return {
    ...Object.fromEntries(scores),
    likely_blocked_protocols: likely,
    blocked_max_outcome: likely[0]?.[0] ?? 'none',
    blocked_max: likely[0]?.[1] ?? 0,
  };
}

export const analysisCounts = defineRoute({
  path: '/api/v1/aggregation/analysis',
  summary: 'Judgments along one or two axes. Each filter given is also a grouping key',
  input: z.object({
    axis_x: z.enum([...AXES, ...FACETS]).default('measurement_start_day'),
    axis_y: z.enum([...AXES, ...FACETS]).optional(),
    time_grain: grain,
    test_name: text.optional(),
    domain: hostname.optional(),
    input: text.optional(),
    measurement_uid: text.optional(),
    probe_asn: asn.optional(),
    probe_cc: country.optional(),
    ooni_run_link_id: text.optional(),
    ...facets,
    anomaly_sensitivity: z.coerce.number().min(0).max(1).default(0.9),
    ...range,
  }),
  reply: z.object({
    db_stats: z.object({ bytes: z.int(), elapsed_seconds: z.number(), row_count: z.int(), total_row_count: z.int() }),
    dimension_count: z.int(),
    results: z.array(rowSchema),
  }),
  async run(
    { axis_x, axis_y, time_grain, anomaly_sensitivity, ooni_run_link_id, since, until, ...filters },
    { db, now },
  ) {
    const started = performance.now();
    const { measurement_uid, category, mechanism, ...columns } = filters;
    const where = new Conditions()
      .within({ since, until }, { now: now(), days: 30, hasId: measurement_uid !== undefined })
      .withUids(measurement_uid ? [measurement_uid] : [])
      .equal({ ...columns, ooni_run_link_id });
    // The sort key has the target and not the domain or input, so look up which targets those have.
    if (columns.domain ?? columns.input)
      where.add(`target IN (SELECT target FROM analysis_web_measurement WHERE ${where})`);
    if (!measurement_uid) where.counted();
    const filtered = Object.entries(filters).flatMap(([name, value]) => ([value ?? []].flat().length > 0 ? name : []));
    const keys = [...new Set([axis_x, axis_y ?? axis_x, ...filtered])];
    filterByMechanisms(where, mechanism);
    const categories = keys.includes('category')
      ? `arrayJoin(${await filterByCategories(db, where, { countries: [columns.probe_cc ?? []].flat(), categories: category })})`
      : "''";
    const layers = `map(${LAYERS.map((layer) => `'${layer}', ${layerSql(layer)}`).join(', ')})`;
    const statement = sql('api/analysis_counts', {
      day: GRAINS[time_grain],
      keys: keys.join(', '),
      category: categories,
      layers,
      where: String(where),
    });
    const params = { ...where.params, anomaly_sensitivity, interference: INTERFERENCE, limit: MAX_GROUPS + 1 };
    const groups = withinLimit(await db.query<Group>(statement, params));
    const noKeys = Object.fromEntries([...AXES, 'measurement_uid'].map((key) => [key, null]));
    return {
      db_stats: {
        bytes: -1,
        elapsed_seconds: (performance.now() - started) / 1000,
        row_count: groups.length,
        total_row_count: groups.length,
      },
      dimension_count: axis_y ? 2 : 1,
      results: groups.map((group) => {
        const { layers: _, ...counts } = group;
        return { ...noKeys, ...counts, loni: loniOf(group) };
      }),
    };
  },
});
