import { maxBy, sumBy } from 'es-toolkit';
import { z } from 'zod';
import { cellVerdict, INTERFERENCE, type Tally, type Verdict, VERDICTS } from '../../rules/verdicts.js';
import { sql } from '../platform/assets.js';
import { groupBy } from '../platform/collections.js';
import type { Database } from '../platform/database/database.js';
import type { Conditions } from './conditions.js';
import { DAY_OF_START, judgmentsSql } from './counts.js';
import { time } from './fields.js';
import type { Window } from './paging.js';
import { GRAINS } from './parameters.js';

export const CELL_KEYS = ['target', 'probe_cc', 'probe_asn', 'resolver_asn', 'category', 'mechanism'] as const;

/** The columns of tier 2 that a key needs, if they are not just its own. */
const NEEDS: Readonly<Record<string, string[]>> = {
  probe_asn: ['probe_asn', 'probe_as_org_name'],
  category: ['target', 'probe_cc'],
};

export const cellSchema = z.object({
  ts: time.optional().describe('The start of the period'),
  target: z.string().optional(),
  probe_cc: z.string().optional(),
  probe_asn: z.int().optional(),
  probe_as_org_name: z.string().optional(),
  resolver_asn: z.int().optional(),
  category: z.string().optional().describe('Empty for a target in no test list. One with several is in each'),
  verdict: z.enum(VERDICTS),
  mechanism: z.string(),
  witness: z.string().describe('The uid of a measurement with that verdict and mechanism'),
  commonest_failure: z.string().describe('The commonest mechanism of those that were blocked or down, however few'),
  example: z.string().describe('The uid of a measurement with that failure, or of any if none failed'),
  n_measurements: z.int(),
  n_conclusive: z.int(),
  n_blocked: z.int().describe('Blocked, likely blocked or impaired: the sum of the next four'),
  n_blocked_dns: z.int(),
  n_blocked_tcp: z.int(),
  n_blocked_tls: z.int(),
  n_blocked_http: z.int(),
  n_down: z.int(),
  n_ok: z.int(),
});

export type Cell = z.output<typeof cellSchema>;

/** The versions of the rules and fingerprints behind some counts, for their citation. */
export interface Provenance {
  readonly rule_sets: readonly string[];
  readonly snapshots: readonly string[];
}

export interface CellQuery extends Window {
  readonly where: Conditions;
  readonly keys: readonly (typeof CELL_KEYS)[number][];
  readonly grain: keyof typeof GRAINS | 'all';
  readonly orderBy: 'key' | 'n_blocked' | 'n_measurements';
  readonly witness: boolean;
  /** Whether `where` names targets, in any country. Default: false. */
  readonly isByTarget?: boolean;
  /** To group by category: the SQL that `filterByCategories` gave. */
  readonly categories?: string;
}

type Group = Pick<Cell, 'ts' | 'target' | 'probe_cc' | 'probe_asn' | 'resolver_asn' | 'category'> &
  Provenance & {
    readonly own_mechanism?: string;
    readonly network: string;
    readonly weekdays: number;
    readonly tallies: readonly [Verdict, string, number, string][];
  };

export interface ReadCell extends Cell, Provenance {
  /** In a cell of a week: the days with measurements, from 0 for Sunday. */
  readonly weekdays?: readonly number[];
}

/**
 * The first part of a mechanism names its layer. The exceptions are `ip`, counted under TCP, and `throttle`, counted
 * under HTTP.
 */
function layerOf({ mechanism }: Tally): string {
  const [first = ''] = mechanism.split('.');
  return ['dns', 'tcp', 'tls'].includes(first) ? first : first === 'ip' ? 'tcp' : 'http';
}

function commonestFailure(tallies: readonly Tally[]): Pick<Cell, 'commonest_failure' | 'example'> {
  const failed = tallies.filter(
    ({ verdict, mechanism }) => mechanism !== '' && verdict !== 'ok' && verdict !== 'insufficient',
  );
  const [commonest_failure = '', [example = tallies.at(-1)] = []] =
    maxBy([...groupBy(failed, ({ mechanism }) => mechanism)], ([, own]) => sumBy(own, ({ count }) => count)) ?? [];
  return { commonest_failure, example: example?.witness ?? '' };
}

function cellOf({ tallies: parts, network, rule_sets, snapshots, own_mechanism, weekdays, ...keys }: Group): ReadCell {
  // The query also groups by rule set, for the citation, so merge the tallies that differ only in that.
  const merged = new Map<string, Tally>();
  for (const [verdict, mechanism, count, witness] of parts) {
    const key = `${verdict} ${mechanism}`;
    merged.set(key, { verdict, mechanism, witness, count: count + (merged.get(key)?.count ?? 0) });
  }
  const tallies = [...merged.values()];
  const count = (wanted: (tally: Tally) => boolean): number =>
    tallies.filter(wanted).reduce((sum, tally) => sum + tally.count, 0);
  const blockedAt = (layer: string): number =>
    count((tally) => INTERFERENCE.includes(tally.verdict) && layerOf(tally) === layer);
  return {
    ...keys,
    ...('probe_asn' in keys && { probe_as_org_name: network }),
    ...cellVerdict(tallies),
    ...(own_mechanism !== undefined && { mechanism: own_mechanism }),
    ...commonestFailure(tallies),
    n_blocked_dns: blockedAt('dns'),
    n_blocked_tcp: blockedAt('tcp'),
    n_blocked_tls: blockedAt('tls'),
    n_blocked_http: blockedAt('http'),
    n_down: count(({ verdict }) => verdict === 'down'),
    n_ok: count(({ verdict }) => verdict === 'ok'),
    ...(weekdays > 0 && { weekdays: [0, 1, 2, 3, 4, 5, 6].filter((day) => weekdays & (1 << day)) }),
    rule_sets,
    snapshots,
  };
}

/** Counts tier 2's judgments by the given keys and time grain, and gives each cell one verdict. */
export async function readCells(
  db: Database,
  { where, keys, grain, orderBy, witness, isByTarget = false, categories = "['']", ...window }: CellQuery,
): Promise<ReadCell[]> {
  const names = [
    ...keys.map((key) => (key === 'mechanism' ? 'own_mechanism' : key)),
    ...(grain === 'all' ? [] : ['ts']),
  ];
  const sizes = {
    key: [],
    n_measurements: ['sum(size) DESC'],
    n_blocked: ['sumIf(size, verdict IN {interference:Array(String)}) DESC', 'sum(size) DESC'],
  };
  const needs = [
    ...keys.flatMap((key) => NEEDS[key] ?? key),
    ...['verdict', 'mechanism', 'rule_set', 'fingerprints_snapshot'],
    ...(witness ? ['measurement_uid'] : []),
    grain === 'hour' || grain === 'six_hours' ? 'measurement_start_time' : DAY_OF_START,
  ];
  const statement = sql('api/cells', {
    judgments: await judgmentsSql(db, where, { needs, isByTarget }),
    period: grain === 'all' ? '0' : GRAINS[grain],
    category: keys.includes('category') ? `arrayJoin(${categories})` : "''",
    keys: names.map((name) => `${name}, `).join(''),
    // Uids are most of the table's bytes, so they are read only when wanted.
    witness: witness ? 'max(measurement_uid)' : "''",
    network: keys.includes('probe_asn') ? 'probe_as_org_name' : "''",
    weekdays: grain === 'week' ? 'groupBitOr(bitShiftLeft(1, toDayOfWeek(measurement_start_time, 2)))' : '0',
    groups: names.join(', ') || "'all'",
    order: [...sizes[orderBy], ...names, "'all'"].join(', '),
  });
  return (await db.query<Group>(statement, { ...where.params, ...window, interference: INTERFERENCE })).map(cellOf);
}
