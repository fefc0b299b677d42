// Plot and a DOM take a while to load, so this module is imported only when a report is written.
import { axisY, barX, gridX, plot, text } from '@observablehq/plot';
import { parseHTML } from 'linkedom';
import { EVENT_KINDS, kindOfEvent, KINDS, ALERTING_KINDS } from '../../../rules/event-kinds.js';
import { groupBy, setOf } from '../../platform/collections.js';
import { DAY, fromIso, HOUR, type TimeRange } from '../../platform/time.js';
import type { Block } from '../../queries/blocks.js';
import { number, periodName, placeName, siteName } from '../../queries/claims/format.js';
import { clipped } from '../../queries/words.js';
import { drawColumns } from '../charts/columns.js';
import { type Framing, standaloneSvg } from '../charts/frame.js';
import { FONT, INK, OUTCOMES, type Swatch } from '../charts/palette.js';
import { type Span, timeScale, visible } from '../charts/time-axis.js';
import { type Content, networkOf } from './content.js';

/**
 * Chart widths in pixels. Phones get their own, since the page's chart scaled to a 390 px screen would have 6 px text.
 */
export const WIDTHS = { page: 680, phone: 310 };
const ROW = 20;
const MAX_ROWS = 30;
/** With no more sites than this, each of their networks gets a row. */
const FEW_SITES = 3;

const { document } = parseHTML('<!doctype html><html></html>');

const spanOf = ({ from, to }: TimeRange): Span => ({ from: from * 1000, to: to * 1000 });

function framed({ range }: Content, chart: Element, { citation, ...framing }: Framing): string {
  const source = `${periodName(range)}. ${citation}Times are UTC. Source: OONI measurements, analysed by oonipipe.`;
  return standaloneSvg(chart, { ...framing, citation: source }).outerHTML;
}

/** The rows of the timeline, in the order of the findings. A site that is only inferred has none. */
function rowsOf(content: Content): [string, Block[]][] {
  const blocks = content.stories.flatMap((story) => story.blocks).filter(({ is_inferred }) => !is_inferred);
  const sites = setOf(blocks.map(({ site }) => site));
  const labelOf = ({ site, input, probe_asn, failure }: Block): string => {
    const network = probe_asn === 0 ? 'Whole country' : networkOf(content, probe_asn);
    const what = `${input || siteName(site)}${failure === 'slow' ? ' (slowed)' : ''}`;
    if (site === '' || (sites.length === 1 && what === siteName(site))) return network;
    return sites.length > FEW_SITES ? what : `${what}, AS${probe_asn}`;
  };
  const ranked = [...groupBy(blocks, labelOf)];
  return sites.length === 1 || sites.length > FEW_SITES ? ranked : ranked.sort(([a], [b]) => a.localeCompare(b));
}

/** The intervals in which a block was active. One that has not ended is drawn up to its last failure. */
function intervalsOf({ interval_starts, interval_ends, last_blocked_at }: Block, range: TimeRange): Span[] {
  return interval_starts
    .map((start, index) => ({
      from: Math.max(range.from, fromIso(start)),
      to: Math.min(range.to, interval_ends[index] ? fromIso(interval_ends[index]) : fromIso(last_blocked_at) + 1),
    }))
    .filter(({ from, to }) => from < to)
    .map(spanOf);
}

export function timeline(content: Content, width = WIDTHS.page): string {
  const { blocks, range, probe_cc } = content;
  const all = rowsOf(content);
  const rows = all.slice(0, MAX_ROWS);
  const labels = rows.map(([label]) => clipped(label, 40));
  // Kinds that raise alerts are drawn last, so that they lie on top.
  const kinds = EVENT_KINDS.filter((kind) => blocks.some((block) => block.kind === kind)).sort(
    (a, b) => Number(ALERTING_KINDS.includes(a)) - Number(ALERTING_KINDS.includes(b)),
  );
  const bars = kinds.flatMap((kind) =>
    rows.flatMap(([, own], row) =>
      own
        .flatMap((block) => (block.kind === kind ? intervalsOf(block, range) : []))
        .map((interval) => ({ ...visible(interval, spanOf(range), width), row, color: kindOfEvent(kind).color })),
    ),
  );
  // On a phone a label stands above its row.
  const isStacked = width < WIDTHS.page;
  const marginLeft = isStacked ? 14 : Math.max(20, ...labels.map(({ length }) => 12 + length * 6.8));
  const indexes = rows.map((_, row) => row);
  const labelOf = (row: number): string => labels[row] ?? '';
  const chart = plot({
    ...{ document, width, marginLeft, marginRight: 24, marginTop: 6, marginBottom: 38 },
    height: Math.max(1, rows.length) * ROW * (isStacked ? 2 : 1) + 44,
    style: { fontFamily: FONT, fontSize: '12px', color: INK },
    x: timeScale(spanOf(range), width - marginLeft),
    y: { type: 'band', domain: indexes, axis: null, padding: 0.2 },
    color: { type: 'identity' },
    marks: [
      gridX(),
      barX(bars, { x1: 'from', x2: 'to', y: 'row', fill: 'color', insetTop: isStacked ? ROW - 2 : 0 }),
      isStacked
        ? text(indexes, { y: (row) => row, text: labelOf, frameAnchor: 'left', dy: -ROW / 2 + 2 })
        : axisY({ tickSize: 0, label: null, tickFormat: labelOf }),
    ],
  });
  const [only, ...others] = setOf(blocks.map(({ site }) => site));
  const subject = only && others.length === 0 ? `of ${clipped(siteName(only), 40)} ` : '';
  return framed(content, chart, {
    title: `Timeline ${subject || 'of the findings '}in ${placeName(probe_cc)}`,
    legend: kinds.map((kind) => ({ color: INK, ...kindOfEvent(kind) })),
    citation: `${all.length > rows.length ? `The first ${rows.length} of ${number(all.length)} rows. ` : ''}No bar means no block was established. `,
  });
}

const CHECKS: readonly Swatch[] = [
  { label: 'Signs of interference', color: KINDS.blocking.color },
  { label: 'Worked', color: OUTCOMES.n_ok.color },
  { label: 'Site down, or inconclusive', color: OUTCOMES.n_unclear.color },
];

export function checksChart(content: Content, width = WIDTHS.page): string {
  const { cells, grain, probe_cc, range } = content;
  const step = grain === 'hour' ? HOUR : DAY;
  const columns = cells.map(({ ts = '', n_blocked, n_ok, n_measurements }) => {
    const counts = [n_blocked, n_ok, n_measurements - n_blocked - n_ok];
    return {
      ...spanOf({ from: Math.max(range.from, fromIso(ts)), to: Math.min(range.to, fromIso(ts) + step) }),
      panel: 0,
      parts: CHECKS.map(({ color }, index) => ({ color, n: counts[index] ?? 0 })),
    };
  });
  const chart = drawColumns(columns, { document, width, height: 212, period: { ...spanOf(range), step: step * 1000 } });
  return framed(content, chart, {
    title: `Checks from ${placeName(probe_cc)}, by ${grain}`,
    legend: CHECKS,
    citation: '',
  });
}
