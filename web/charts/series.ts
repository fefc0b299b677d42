import { get, linkTo, networkLink, type Point, type Query, type Reply, siteLink } from '../api.js';
import { bounds, DAY, type Period, type Span, spanOf, spanText } from '../period.js';
import { causeName, counted, countryName, networkName, number } from '../words.js';
import { STATES } from '../../functions/api/charts/palette.js';

export type Key = 'target' | 'probe_cc' | 'probe_asn';

export const KEY_WORDS: Readonly<Record<Key, string>> = { target: 'Target', probe_cc: 'Country', probe_asn: 'Network' };

export interface SeriesQuery {
  readonly by: Key;
  /** Parameters of the series route. */
  readonly filter: Query;
  readonly period: Period;
  /** How many rows to show: the most affected. */
  readonly top: number;
}

export interface Series {
  readonly label: string;
  /** Over the whole period. */
  readonly total: Point;
  readonly points: readonly Point[];
}

export interface SeriesSet extends Pick<Reply<'series'>, 'n_rows' | 'citation'> {
  readonly series: readonly Series[];
  readonly query: Query;
}

function labelOf(by: Key, { target = '', probe_cc = '', probe_asn, probe_as_org_name }: Point): string {
  if (by === 'target') return target;
  return by === 'probe_cc' ? countryName(probe_cc) : networkName(probe_asn, probe_as_org_name);
}

export async function loadSeries({ by, filter, period, top }: SeriesQuery): Promise<SeriesSet> {
  const query = { ...filter, ...bounds(period), by, top, time_grain: period.grain };
  const { totals, results, n_rows, citation } = await get('series', { ...query, witness: false });
  const series = totals.map((total) => ({
    label: labelOf(by, total),
    total,
    points: results.filter((point) => point[by] === total[by]),
  }));
  return { series, n_rows, citation, query };
}

/** The filters with which the measurements page lists exactly this point's measurements. */
export function filterOf({ url }: Point): Query {
  const { searchParams } = new URL(url);
  return Object.fromEntries([...searchParams.keys()].map((name) => [name, searchParams.getAll(name)]));
}

/** The page of a row's target, country or network, in the same range and place. */
export function pageOf(by: Key, total: Point): string {
  const { site, target = site, probe_cc = '', probe_asn } = total;
  const range = bounds(spanOf(total));
  if (by === 'probe_asn') return networkLink(probe_asn, { probe_cc, ...range });
  return target
    ? siteLink(target, { probe_cc, probe_asn, ...range })
    : linkTo('countries', probe_cc, { probe_asn, category: filterOf(total).category, ...range });
}

export function stateText({ state, explained_by }: Point): string {
  return state === 'explained'
    ? `Explained: ${explained_by.map(causeName).join(', ').toLowerCase()}`
    : STATES[state].label;
}

export function observersText({ n_observers, n_observers_blocked: blocked, n_blocks }: Point): string {
  const all = counted(n_observers, 'observer');
  const seen = blocked > 0 ? `${number(blocked)} of ${all} mostly failed` : all;
  return n_blocks > 0 ? `${counted(n_blocks, 'block')}; ${seen}` : seen;
}

/** The parts of a point's period that may be painted: of a week, only the runs of days with measurements. */
export function measuredSpans(point: Point): Span[] {
  const { from, to } = spanOf(point);
  const days = point.measured_days?.map(Date.parse);
  if (!days) return [{ from, to }];
  const ends = days.filter((day) => !days.includes(day + DAY));
  return days
    .filter((day) => !days.includes(day - DAY))
    .map((first, run) => ({ from: Math.max(from, first), to: Math.min(to, (ends[run] ?? first) + DAY) }));
}

/** A point's tooltip. It names every outcome, so that a site that was down is not mistaken for one that worked. */
export function tipOf(label: string, point: Point): string {
  const { n_measurements, n_conclusive, n_blocked, n_down, n_ok, n_slow, commonest_failure } = point;
  const outcomes = {
    failed: n_blocked,
    'down or refused': n_down,
    [n_slow > 0 ? `OK (${number(n_slow)} of them slow)` : 'OK']: n_ok,
    inconclusive: n_measurements - n_conclusive,
  };
  const parts = Object.entries(outcomes).flatMap(([name, n]) => (n > 0 ? `${number(n)} ${name}` : []));
  const days = point.measured_days ? ` on ${counted(point.measured_days.length, 'day')}` : '';
  const counts = `${counted(n_measurements, 'measurement')}${days}: ${parts.join(', ')}`;
  return [label, spanText(spanOf(point)), `${stateText(point)}; ${observersText(point)}`, counts, commonest_failure]
    .join('\n')
    .trim();
}
