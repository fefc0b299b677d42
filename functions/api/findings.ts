import { z } from 'zod';
import { categoryName } from '../../rules/categories.js';
import { CENSORSHIP_KINDS } from '../../rules/event-kinds.js';
import { describeMechanism } from '../../rules/mechanisms.js';
import { siteSql } from '../../rules/targets.js';
import { sql } from '../platform/assets.js';
import type { Database } from '../platform/database/database.js';
import type { TimeRange } from '../platform/time.js';
import { ARTEFACT_PARAMS, artefactsSql, WITH_ARTEFACTS } from '../queries/artefacts.js';
import type { Block } from '../queries/blocks.js';
import { siteName } from '../queries/claims/format.js';
import { readNetworkNames } from '../queries/events-context.js';
import { Conditions } from './conditions.js';
import { DAY_OF_START, judgmentsSql } from './counts.js';
import { filterByCategories, filterByMechanisms } from './facets.js';
import { strings, time } from './fields.js';
import type { Window } from './paging.js';
import { filterByServices, resolveSites } from './site-filter.js';

/**
 * The groupings by what a censor returned in place of the site. Each has its column in `blocks` and in `artefactsSql`,
 * and a pattern of the mechanisms that can show it.
 */
export const ARTEFACT_COLUMNS: Partial<Record<Grouping, { column: string; shownBy: string }>> = {
  address: { column: 'forged_addresses', shownBy: '^dns[.]injection' },
  blockpage: { column: 'blockpage_titles', shownBy: 'blockpage$' },
  issuer: { column: 'certificate_issuers', shownBy: '^tls[.]mitm' },
  fingerprint: { column: 'fingerprints', shownBy: 'blockpage$' },
  product: { column: 'products', shownBy: WITH_ARTEFACTS },
};

/** The columns of tier 2 that the other groupings need, the key first. */
const COLUMNS: Partial<Record<Grouping, string[]>> = {
  network: ['probe_asn', 'probe_as_org_name'],
  mechanism: ['mechanism'],
};

export const GROUPINGS = [
  'category',
  'network',
  'mechanism',
  'site',
  'target',
  'country',
  'address',
  'blockpage',
  'issuer',
  'fingerprint',
  'product',
] as const;
export type Grouping = (typeof GROUPINGS)[number];

export const findingSchema = z.object({
  probe_cc: z.string(),
  key: z.string().describe('The code, AS number, mechanism, site, target or artefact. Empty for sites in no test list'),
  name: z.string().describe('The same in words'),
  n_measurements: z.int().describe('Judgments in the period: the sum of n_accused, n_down, n_ok and n_inconclusive'),
  n_accused: z.int().describe('Those that are blocked, likely_blocked or impaired'),
  n_confirmed: z.int().describe('Of those, the ones that are blocked, as by a known blockpage'),
  n_down: z.int(),
  n_ok: z.int(),
  n_inconclusive: z.int(),
  n_sites: z.int().describe('Sites and apps that were measured'),
  n_sites_accused: z.int().describe('Those with an accused measurement, which alone establishes no block'),
  n_set_aside: z.int().describe('Judgments that are excluded or flagged, and so in no other count'),
  n_sites_accused_in_use: z.int().describe('The same as n_sites_accused'),
  n_blocks: z.int().describe('Blocks that were going on in the period, but for those marked false'),
  n_ongoing: z.int().describe('Those of them that go on in the newest data'),
  n_unmeasured: z.int().describe('Those that have not ended, and were not measured in the last week of the data'),
  n_sites_blocked: z.int().describe('Sites whose own failures show a block, of the whole site or of some pages'),
  n_sites_slowed: z.int().describe('Further sites that were only slowed'),
  n_sites_inferred: z.int().describe('Further sites that are in an event only because they failed with the others'),
  n_networks_blocked: z.int().describe('Those on which a site was blocked or slowed'),
  asns: z.array(z.int()).describe('The networks with a block or an accused measurement'),
  inputs: strings.describe('The blocked pages, if all its blocks are of single pages'),
  mechanisms: strings.describe('Of the blocks'),
  started_at: time.nullable().describe('Of the earliest block'),
  ended_at: time.nullable().describe('Of the latest, if all have ended'),
  last_blocked_at: time.nullable(),
});

export type Finding = z.output<typeof findingSchema>;

export interface Place {
  readonly probe_cc: string;
  readonly range: TimeRange;
}

export interface FindingsQuery extends Place, Partial<Window> {
  readonly by: Grouping;
  readonly categories?: readonly string[];
  readonly mechanisms?: readonly string[];
  readonly asns?: readonly number[];
  readonly site?: string;
  /** Whether to list mechanisms, sites and targets that have no block and no sign of interference. Default: false. */
  readonly all?: boolean;
}

export const placeParams = ({ probe_cc, range }: Place): object => ({ probe_cc, ...range, kinds: CENSORSHIP_KINDS });

/** A condition on the view `blocks`, with `placeParams`. */
export const inPeriodSql = (): string => sql('api/blocks_in_period', { ends: sql('api/interval_ends') });

/** The blocks of these kinds that were active in the period, including those marked false, the earliest first. */
export function blocksInPeriod(db: Database, place: Place, kinds: readonly string[]): Promise<Block[]> {
  const statement = `SELECT *,\n${sql('queries/is_inferred')} AS is_inferred FROM blocks WHERE ${inPeriodSql()}
    ORDER BY started_at, target, probe_asn, block_id`;
  return db.query(statement, { ...placeParams(place), kinds });
}

function nameOf(by: Grouping, key: string, network: string): string {
  if (by === 'network') return `AS${key} ${network}`.trim();
  if (by === 'mechanism') return describeMechanism(key) || 'unknown';
  if (by === 'site') return siteName(key);
  return by === 'category' ? categoryName(key) : key;
}

/** The judgments with some mechanisms, and their artefacts. Tier 2 is read only for the days and targets that have any. */
async function shownSql(db: Database, judged: Conditions, mechanisms: string): Promise<string> {
  judged.add(`match(mechanism, ${judged.bind(mechanisms, 'String')})`, ['mechanism']);
  const shown = await judgmentsSql(db, judged, { needs: [DAY_OF_START, 'target'] });
  const key = 'toDate(measurement_start_time), target';
  const rows = artefactsSql(`${judged} AND (${key}) IN (SELECT ${key} FROM (\n${shown}\n))`);
  return `SELECT *, 1 AS n, ${judged.isCounted()} AS is_counted FROM (\n${rows}\n)`;
}

/**
 * Counts the measurements, signs of interference and blocks of a country in a period. The most blocked group comes
 * first.
 */
export async function readFindings(db: Database, query: FindingsQuery): Promise<Finding[]> {
  const { probe_cc, by, categories = [], mechanisms = [], asns, site, limit = 2 ** 32 - 1, offset = 0 } = query;
  const where = filterByMechanisms(new Conditions().equal({ probe_asn: asns }), mechanisms);
  filterByServices(where, await resolveSites(db, site || []));
  const needsLists = by === 'category' || categories.length > 0;
  const category = needsLists ? await filterByCategories(db, where, { countries: [probe_cc], categories }) : '';
  const keys: Partial<Record<Grouping, string>> = {
    category,
    site: '[site]',
    target: '[target]',
    country: '[{probe_cc:String}]',
  };
  const artefacts = ARTEFACT_COLUMNS[by];
  const judged = where.copy().equal({ probe_cc }).during(query.range);
  const needs = ['target', 'verdict', ...(COLUMNS[by] ?? [])];
  const statement = sql('api/findings', {
    judgments: await (artefacts ? shownSql(db, judged, artefacts.shownBy) : judgmentsSql(db, judged, { needs })),
    is_inferred: sql('queries/is_inferred'),
    site: siteSql(),
    part: artefacts ? `arrayJoin(${artefacts.column})` : (COLUMNS[by]?.[0] ?? '0'),
    network: by === 'network' ? 'probe_as_org_name' : "''",
    where: String(where),
    in_period: inPeriodSql(),
    keys: keys[by] ?? '[toString(part)]',
  });
  // These groupings have few rows, so all are listed. The rows without failures show what was measured.
  const all = query.all || ['category', 'network', 'country'].includes(by);
  const params = { ...where.params, ...placeParams(query), ...ARTEFACT_PARAMS, all, limit, offset };
  const rows = await db.query<Omit<Finding, 'probe_cc' | 'ended_at'> & { last_end: string | null }>(statement, params);
  // Measurements that were read before the names of networks were loaded have none.
  const nameless = rows.filter(({ name }) => by === 'network' && name === '').map(({ key }) => Number(key));
  const owners = await readNetworkNames(db, nameless);
  return rows.map(({ last_end, last_blocked_at, ...row }) => ({
    probe_cc,
    ...row,
    name: nameOf(by, row.key, row.name || (owners.get(Number(row.key)) ?? '')),
    ended_at: row.n_ongoing + row.n_unmeasured > 0 ? null : last_end,
    last_blocked_at,
  }));
}

/** The rows of several countries, one country after another. `limit` and `offset` apply to the combined list. */
export async function readFindingsOf(
  db: Database,
  countries: readonly string[],
  { limit = 2 ** 31, offset = 0, ...query }: Omit<FindingsQuery, 'probe_cc'>,
): Promise<Finding[]> {
  let rows: Finding[] = [];
  const end = Math.min(offset + limit, 2 ** 32 - 1);
  for (const probe_cc of new Set(countries))
    if (rows.length < end) rows = rows.concat(await readFindings(db, { ...query, probe_cc, limit: end - rows.length }));
  return rows.slice(offset);
}
