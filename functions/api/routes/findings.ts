import { z } from 'zod';
import { BLOCK_STATUSES } from '../../../rules/event-kinds.js';
import { sql } from '../../platform/assets.js';
import { groupBy } from '../../platform/collections.js';
import { ALL_TIME, DAY, fromIso, toIso } from '../../platform/time.js';
import { cellSchema, readCells } from '../cells.js';
import { Conditions } from '../conditions.js';
import { facets } from '../facets.js';
import { resultsOf, strings, time } from '../fields.js';
import { findingSchema, GROUPINGS, inPeriodSql, placeParams, readFindingsOf } from '../findings.js';
import { latestDays, periodOf } from '../latest-days.js';
import { metadataSchema, readPage } from '../paging.js';
import { asn, commaSeparated, country, many, paging, range, siteName, toggle } from '../parameters.js';
import { type Call, defineRoute } from '../route.js';

const MAX_BLOCKED_TARGETS = 1000;
const MAX_BLOCKED_CELLS = 10_000;

export const findings = defineRoute({
  path: '/api/v1/countries/{probe_cc}/findings',
  summary:
    'What was measured, accused and blocked in some countries and a period, by category, network, mechanism, site, target or artefact. The default is their newest 30 days',
  input: z.object({
    probe_cc: commaSeparated(country).refine(({ length }) => length > 0, 'names no country'),
    group_by: z.enum(GROUPINGS).default('category').describe('country gives the totals'),
    ...facets,
    probe_asn: many(asn),
    site: siteName.optional(),
    all: toggle.default(false).describe('Also list the sites, targets and mechanisms against which there is nothing'),
    ...range,
    ...paging,
  }),
  reply: resultsOf(findingSchema).extend({ metadata: metadataSchema, since: time, until: time }),
  async run(input, call) {
    const { probe_cc, group_by: by, category: categories, mechanism: mechanisms, probe_asn: asns, site, all } = input;
    const query = { range: await periodOf(call, input), by, categories, mechanisms, asns, site, all };
    const page = await readPage(input, call.url, (window) =>
      readFindingsOf(call.db, probe_cc, { ...query, ...window }),
    );
    return { ...page, since: toIso(query.range.from), until: toIso(query.range.to) };
  },
});

const blockedTarget = z.object({
  target: z.string(),
  site: z.string(),
  categories: strings,
  event_id: z.string(),
  status: z.enum(BLOCK_STATUSES),
  mechanisms: strings,
  started_at: time,
  ended_at: time.nullable(),
  networks: z.array(cellSchema),
});

type BlockedTarget = Omit<z.output<typeof blockedTarget>, 'networks'>;

/** Adds each target's counts by network, over the part of the period between the target's onset and its end. */
async function withNetworks(
  { db }: Call,
  where: Conditions,
  targets: readonly BlockedTarget[],
): Promise<z.output<typeof blockedTarget>[]> {
  if (targets.length === 0) return [];
  const names = where.bind(
    targets.map(({ target }) => target),
    'Array(String)',
  );
  const timeOf = (times: readonly number[]): string =>
    `transform(target, ${names}, ${where.bind(times, 'Array(UInt32)')}, toUInt32(0))`;
  const [start, end] = [
    timeOf(targets.map(({ started_at }) => fromIso(started_at))),
    timeOf(targets.map(({ ended_at }) => (ended_at === null ? ALL_TIME.to : fromIso(ended_at)))),
  ];
  where.add(
    `target IN ${names} AND toUInt32(measurement_start_time) >= ${start} AND toUInt32(measurement_start_time) < ${end}`,
  );
  const query = { keys: ['target', 'probe_asn'], grain: 'all', orderBy: 'n_measurements', witness: false } as const;
  const cells = await readCells(db, { ...query, where, limit: MAX_BLOCKED_CELLS, offset: 0 });
  const ofTarget = groupBy(cells, ({ target }) => target);
  return targets.map((row) => ({
    ...row,
    networks: (ofTarget.get(row.target) ?? []).map(({ rule_sets, snapshots, ...cell }) => cell),
  }));
}

export const blockedNow = defineRoute({
  path: '/api/v1/countries/{probe_cc}/blocked',
  summary:
    'The targets that were blocked in a country in a period, each with how its networks fared meanwhile. With no range: those blocked now, and the last two days of data',
  input: z.object({
    probe_cc: country,
    ...range,
    ...paging,
    limit: paging.limit.unwrap().default(MAX_BLOCKED_TARGETS),
  }),
  reply: resultsOf(blockedTarget).extend({ metadata: metadataSchema }),
  async run(input, call) {
    const { probe_cc } = input;
    const isNow = input.since === undefined && input.until === undefined;
    const period = isNow
      ? ((await latestDays(call, 2, new Conditions().equal({ probe_cc }))) ?? { from: 0, to: DAY })
      : await periodOf(call, input);
    const chosen = isNow
      ? "probe_cc = {probe_cc:String} AND kind IN {kinds:Array(String)} AND status = 'ongoing'"
      : inPeriodSql();
    return readPage(input, call.url, async (window) => {
      const params = { ...placeParams({ probe_cc, range: period }), ...window };
      const targets = await call.db.query<BlockedTarget>(
        sql('api/blocked_targets', { chosen, is_inferred: sql('queries/is_inferred') }),
        params,
      );
      return withNetworks(call, new Conditions().during(period).equal({ probe_cc }), targets);
    });
  },
});
