import { apiHref, type Cell, type Cells, fetchJson, get, href, type Query } from '../api.js';
import { bounds, type Period, type Span } from '../period.js';
import { countryName, networkName, number, percent } from '../words.js';

export type Key = 'target' | 'probe_cc' | 'probe_asn';

export const KEY_WORDS: Readonly<Record<Key, string>> = { target: 'Target', probe_cc: 'Country', probe_asn: 'Network' };

export interface SeriesQuery {
  readonly by: Key;
  /** Parameters of the cells route. */
  readonly filter: Query;
  readonly period: Period;
  /** How many rows to show: those with the most blocked measurements. */
  readonly top: number;
}

export interface Series {
  readonly label: string;
  /** Over the whole period. */
  readonly total: Cell;
  readonly cells: ReadonlyMap<number, Cell>;
  /** The page of its measurements in a span. */
  link(span: Span): string;
}

export interface SeriesSet {
  readonly series: readonly Series[];
  readonly hasMore: boolean;
  readonly source: string;
  readonly citation: string;
}

function labelOf(by: Key, { target = '', probe_cc = '', probe_asn, probe_as_org_name }: Cell): string {
  if (by === 'target') return target;
  return by === 'probe_cc' ? countryName(probe_cc) : networkName(probe_asn, probe_as_org_name);
}

/** Picks the rows first and then reads only those over time, which keeps both calls small. */
export async function loadSeries({ by, filter, period, top }: SeriesQuery): Promise<SeriesSet> {
  const common = { ...filter, ...bounds(period), group_by: by, witness: false };
  const totals = await get<Cells>('cells', { ...common, time_grain: 'all', order_by: 'n_blocked', limit: top });
  const source = apiHref('cells', {
    ...common,
    [by]: totals.results.map((total) => total[by]),
    time_grain: period.grain,
    limit: 10_000,
  });
  const { results, citation } = totals.results.length > 0 ? await fetchJson<Cells>(source) : totals;
  const series = totals.results.map((total): Series => ({
    label: labelOf(by, total),
    total,
    cells: new Map(results.filter((cell) => cell[by] === total[by]).map((cell) => [Date.parse(cell.ts ?? ''), cell])),
    link: (span) => href('/measurements', { ...filter, [by]: total[by], ...bounds(span) }),
  }));
  return { series, hasMore: totals.metadata.next_url !== null, source, citation };
}

export function sampleText(cell: Cell | undefined): string {
  if (!cell) return 'No measurements';
  const { n_blocked, n_conclusive, n_measurements } = cell;
  const unclear = n_measurements > n_conclusive ? `, and ${number(n_measurements - n_conclusive)} inconclusive` : '';
  return `${number(n_blocked)} of ${number(n_conclusive)} blocked (${percent(n_blocked, n_conclusive)})${unclear}`;
}
