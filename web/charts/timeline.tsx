import { axisY, gridY, plot, pointerX, rectY, ruleY, text, tip } from '@observablehq/plot';
import type { JSX } from 'preact';
import { iso, type Period, periodOf } from '../period.js';
import { clipped, number, readableTime } from '../words.js';
import type { Drawing } from './figure.js';
import { FONT, INK, OUTCOMES } from './palette.js';
import { sampleText, type Series } from './series.js';
import { type ChartProps, SeriesChart } from './series-chart.js';
import { type Change, changeMarks, timeScale } from './time-axis.js';

const COLUMNS = 170;
const PANEL_HEIGHT = 104;

interface Timelines {
  readonly series: readonly Series[];
  readonly period: Period;
  readonly changes: readonly Change[];
}

function drawTimelines({ series, period, changes }: Timelines, width: number): Drawing {
  const columns = series.flatMap(({ label, cells, link }, panel) =>
    [...cells].map(([time, cell]) => ({
      panel,
      time,
      end: time + period.step,
      middle: time + period.step / 2,
      counts: { ...cell, n_unclear: cell.n_measurements - cell.n_conclusive },
      height: cell.n_measurements,
      title: `${label}\n${readableTime(iso(time))}\n${sampleText(cell)}${cell.mechanism && `\n${cell.mechanism}`}`,
      href: link({ from: time, to: time + period.step }),
    })),
  );
  const outcomes = Object.keys(OUTCOMES) as (keyof typeof OUTCOMES)[];
  const bars = columns
    .flatMap((column) => outcomes.map((name) => ({ ...column, n: column.counts[name], color: OUTCOMES[name].color })))
    .filter(({ n }) => n > 0);
  const tallest = Math.max(...columns.map(({ height }) => height));
  const labels = series.map(({ label, total }, panel) => ({
    panel,
    label: `${clipped(label, Math.max(12, (width - 230) / 7.5))} · ${number(total.n_measurements)} measurements`,
  }));
  const gap = (width * period.step) / (period.to - period.from) > 5 ? 0.5 : 0;
  const ticks = [...new Set([Math.ceil(tallest / 2), tallest])];
  return plot({
    width,
    height: series.length * PANEL_HEIGHT + 62,
    marginLeft: 16 + 7 * number(tallest).length,
    marginTop: 24,
    marginRight: 24,
    marginBottom: 38,
    style: { fontFamily: FONT, fontSize: '12px', color: INK },
    x: timeScale(period, width),
    y: { domain: [0, tallest], insetTop: 24 },
    fy: { axis: null, padding: 0.08, paddingOuter: 0 },
    color: { type: 'identity' },
    marks: [
      gridY(ticks),
      axisY(ticks, { tickSize: 0, label: null, tickFormat: number }),
      rectY(bars, { fy: 'panel', x1: 'time', x2: 'end', y: 'n', fill: 'color', insetLeft: gap, insetRight: gap }),
      ruleY([0], { stroke: '#8a95a1' }),
      ...changeMarks(changes, period, { fy: () => 0 }),
      text(labels, {
        fy: 'panel',
        text: 'label',
        frameAnchor: 'top-left',
        dy: 5,
        fontWeight: 600,
        stroke: 'white',
        strokeWidth: 4,
        fill: INK,
      }),
      tip(columns, pointerX({ fy: 'panel', x: 'middle', y: 'height', title: 'title', lineWidth: 30 })),
    ],
  });
}

/** A panel for each series. A bar's height is its sample size, and its colours the layers at which it was blocked. */
export function Timeline(props: ChartProps): JSX.Element {
  const period = periodOf(props.span, COLUMNS);
  const length = period.grain === 'six_hours' ? 'six hours' : `one ${period.grain}`;
  const guide = `Each bar is the measurements of ${length}; select one to list them. No bar means no data.`;
  return (
    <SeriesChart
      {...props}
      period={period}
      legend={Object.values(OUTCOMES)}
      note={(hasMore) => (hasMore ? `${guide} These are the ${props.top} most affected.` : guide)}
      draw={(series, width) => drawTimelines({ series, period, changes: props.changes ?? [] }, width)}
    />
  );
}
