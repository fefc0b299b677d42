// The rows of a chart: tier 2's counts, tier 3's observers and the blocks, joined.
import { orderBy, sortBy, takeWhile } from 'es-toolkit';
import { serviceOf } from '../../rules/services.js';
import { setOf } from '../platform/collections.js';
import type { Database } from '../platform/database/database.js';
import { DAY, fromIso, HOUR, type TimeRange } from '../platform/time.js';
import type { Event } from '../queries/events.js';
import { readBlockCounter } from './block-intervals.js';
import { type ReadCell, readCells } from './cells.js';
import { Conditions } from './conditions.js';
import { MAX_TARGETS } from './event-filter.js';
import { filterByCategories } from './facets.js';
import { bySeverity, type Counted, NO_OBSERVERS, type Observers, readDefects, readObservers } from './observers.js';
import { MAX_GROUPS, withinLimit } from './parameters.js';
import { filterByServices } from './site-filter.js';

export const STEPS = { hour: HOUR, six_hours: 6 * HOUR, day: DAY, week: 7 * DAY };

/**
 * Observers cannot be counted ahead, since one may appear on many days. So beyond the rows that a chart shows, they are
 * counted only for the rows that failed most, until those have this many judgments together.
 */
export const RANKED_JUDGMENTS = 50_000;

export interface Chart {
  readonly by: 'target' | 'probe_cc' | 'probe_asn';
  readonly time_grain: keyof typeof STEPS;
  readonly top: number;
  readonly witness: boolean;
  readonly period: TimeRange;
  readonly probe_cc?: string | undefined;
  readonly probe_asn?: number | undefined;
  readonly target?: string | undefined;
  readonly sites: readonly string[];
  readonly category: readonly string[];
  readonly event: Event | undefined;
}

type Grain = Chart['time_grain'] | 'all';

export interface Row extends Counted {
  readonly cell: ReadCell;
  /** Its period, cut to the range. */
  readonly span: TimeRange;
}

export interface ChartRows {
  /** The most affected rows over the whole range, in that order. */
  readonly totals: Row[];
  /** The same rows in each period. */
  readonly points: Row[];
  /** How many rows there are to choose from. */
  readonly n_rows: number;
}

/** The countries in which a chart's network measured. The tables are sorted by country, so naming them is far faster. */
async function countriesOf(db: Database, { probe_cc, probe_asn, period }: Chart): Promise<string[]> {
  if (probe_asn === undefined || probe_cc) return [];
  const where = new Conditions().equal({ probe_asn }).during(period);
  const query = {
    keys: ['probe_cc'],
    grain: 'all',
    orderBy: 'key',
    witness: false,
    limit: MAX_GROUPS,
    offset: 0,
  } as const;
  return (await readCells(db, { ...query, where })).flatMap((cell) => cell.probe_cc ?? []);
}

/** The chart's filter, without its range or its event's pages. It fits tier 2, the votes and the blocks alike. */
async function placesOf(
  db: Database,
  { by, probe_cc, probe_asn, target, sites, category, event }: Chart,
): Promise<Conditions> {
  const where = filterByServices(new Conditions().equal({ probe_cc, probe_asn, target }), sites);
  where.add(`toString(${by}) != ''`, [by]);
  if (category.length > 0)
    await filterByCategories(db, where, { countries: [probe_cc ?? []].flat(), categories: category });
  return where.equal({ target: event?.targets.slice(0, MAX_TARGETS) });
}

/** The targets or sites that the filter names. */
function namedIn({ target, sites, event }: Chart): readonly string[] {
  return [[target ?? []].flat(), sites, event?.targets.slice(0, MAX_TARGETS)].find((names) => names?.length) ?? [];
}

/** Adds what only the votes need. They are sorted by service. */
function ofVotes(where: Conditions, { event }: Chart, targets: readonly string[]): Conditions {
  if (!event?.inputs.length) where.add('NOT is_page');
  if (targets.length === 0) return where;
  const services = where.bind(setOf(targets.map(serviceOf)), 'Array(String)');
  return where.add(`service_id IN (SELECT cityHash64(arrayJoin(${services})))`);
}

/** The rows that are worth ranking by their observers, given in the order in which they are likely to rank. */
function shortlist(sorted: readonly Row[], top: number): Row[] {
  let judgments = 0;
  return takeWhile(sorted, ({ cell }, index) => (judgments += cell.n_measurements) <= RANKED_JUDGMENTS || index < top);
}

export async function readChart(db: Database, chart: Chart): Promise<ChartRows> {
  const { by, time_grain, top, witness, period, event } = chart;
  const [places, countries] = await Promise.all([placesOf(db, chart), countriesOf(db, chart)]);
  const filter = places.copy().equal({ input: event?.inputs.slice(0, MAX_TARGETS) });
  const named = namedIn(chart);
  const keysOf = (rows: readonly Row[]): (string | number)[] => rows.flatMap(({ cell }) => cell[by] ?? []);
  const narrowed = (rows: readonly Row[], where = filter): Conditions =>
    where
      .copy()
      .equal({ probe_cc: countries })
      .equal({ [by]: keysOf(rows) });
  const count = async (where: Conditions, grain: Grain): Promise<ReadCell[]> => {
    const query = {
      where: where.during(period),
      keys: [by],
      grain,
      witness,
      isByTarget: named.length > 0,
      limit: MAX_GROUPS + 1,
      offset: 0,
    };
    return withinLimit(await readCells(db, { ...query, orderBy: 'n_measurements' }));
  };
  const [cells, blocksIn, defects] = await Promise.all([
    count(narrowed([]), 'all'),
    readBlockCounter(db, { where: filter, key: by, range: period }),
    readDefects(db, period),
  ]);
  if (cells.length === 0) return { totals: [], points: [], n_rows: 0 };

  const observe = (rows: readonly Row[], grains: readonly Grain[]): Promise<Observers[]> => {
    const keys = keysOf(rows).map(String);
    const where = ofVotes(narrowed(rows).during(period), chart, by === 'target' ? keys : named);
    // A block of a whole site covers the votes on its pages, so the blocks are not filtered by page.
    const blocks = narrowed(rows, places);
    return readObservers(db, { where, places: blocks, range: period, key: by, keys, grains, defects });
  };
  const join = (own: readonly ReadCell[], observers: readonly Observers[]): Row[] => {
    const seenIn = new Map(observers.map((each) => [`${each.ts} ${each.key}`, each]));
    return own.map((cell) => {
      const [key, start] = [String(cell[by]), cell.ts ? fromIso(cell.ts) : 0];
      const span = {
        from: Math.max(period.from, start),
        to: Math.min(period.to, cell.ts ? start + STEPS[time_grain] : Infinity),
      };
      const seen = seenIn.get(`${cell.ts ? start : null} ${key}`) ?? NO_OBSERVERS;
      return { cell, span, seen, n_blocks: blocksIn(key, span, cell.n_blocked + seen.n_slow > 0) };
    });
  };
  const isOwn = ({ cell }: Row): number => Number(event?.asns.includes(cell.probe_asn ?? -1) ?? false);
  // Only the votes tell whether a row was slow, so until they are read any block in the range may be its throttling.
  const withBlocks = new Set(cells.filter((cell) => blocksIn(String(cell[by]), period, true) > 0));
  const mayHaveBlock = ({ cell }: Row): boolean => withBlocks.has(cell);
  const signs = [isOwn, (row: Row) => row.n_blocks > 0, mayHaveBlock, (row: Row) => row.cell.n_blocked];
  const likely = shortlist(orderBy(join(cells, []), signs, ['desc']), top);
  const chosen = new Set(keysOf(likely));
  // If they will all be shown, one reading of their votes gives the periods too.
  const isSettled = likely.length <= top;
  const observers = await observe(likely, isSettled ? ['all', time_grain] : ['all']);
  const totals = join(
    cells.filter((cell) => chosen.has(cell[by] ?? '')),
    observers,
  )
    .sort((a, b) => isOwn(b) - isOwn(a) || bySeverity(a, b))
    .slice(0, top);
  const points = join(
    ...(await Promise.all([
      count(narrowed(totals), time_grain),
      isSettled ? observers : observe(totals, [time_grain]),
    ])),
  );
  const shown = keysOf(totals);
  const rank = ({ cell }: Row): number => shown.indexOf(cell[by] ?? '');
  return { totals, points: sortBy(points, [rank, ({ span }) => span.from]), n_rows: cells.length };
}
