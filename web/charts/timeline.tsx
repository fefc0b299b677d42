import { axisY, gridY, plot, pointerX, rectY, ruleY, text, tip } from '@observablehq/plot';
import type { JSX } from 'preact';
import { href, type Point } from '../api.js';
import { type Period, periodOf } from '../period.js';
import { number } from '../words.js';
import type { Drawing } from './figure.js';
import { fitted } from './labels.js';
import { FONT, INK, OUTCOMES } from './palette.js';
import { filterOf, measuredSpans, type Series, tipOf } from './series.js';
import { type ChartProps, SeriesChart } from './series-chart.js';
import { type Change, changeMarks, timeScale, visible } from './time-axis.js';

const COLUMNS = 170;
const PANEL_HEIGHT = 88;

interface Timelines {
  readonly series: readonly Series[];
  readonly period: Period;
  readonly changes: readonly Change[];
}

/** Failures that are explained otherwise have a colour of their own, in place of their layers'. */
function partsOf(point: Point): Record<keyof typeof OUTCOMES, number> {
  const parts = {
    ...point,
    n_ok: point.n_ok - point.n_slow,
    n_explained: 0,
    n_unclear: point.n_measurements - point.n_conclusive,
  };
  if (!point.is_explained) return parts;
  return {
    ...parts,
    n_explained: point.n_blocked,
    n_blocked_dns: 0,
    n_blocked_tcp: 0,
    n_blocked_tls: 0,
    n_blocked_http: 0,
  };
}

function drawTimelines({ series, period, changes }: Timelines, width: number): Drawing {
  const columns = series.flatMap(({ label, points }, panel) =>
    points.map((point) => {
      const spans = measuredSpans(point);
      const { from, to } = visible({ from: spans[0]?.from ?? 0, to: spans.at(-1)?.to ?? 0 }, period, width);
      return {
        ...{ panel, from, to, middle: (from + to) / 2, counts: partsOf(point), height: point.n_measurements },
        title: tipOf(label, point),
        href: href('/measurements', filterOf(point)),
      };
    }),
  );
  const outcomes = Object.keys(OUTCOMES) as (keyof typeof OUTCOMES)[];
  const bars = columns
    .flatMap((column) => outcomes.map((name) => ({ ...column, n: column.counts[name], color: OUTCOMES[name].color })))
    .filter(({ n }) => n > 0);
  const tallest = Math.max(...columns.map(({ height }) => height));
  const marginLeft = 16 + 7 * number(tallest).length;
  const labels = series.map(({ label }, panel) => ({ panel, label: fitted(label, width - marginLeft - 24, 600) }));
  const gap = (width * period.step) / (period.to - period.from) > 5 ? 0.5 : 0;
  const ticks = [...new Set([Math.ceil(tallest / 2), tallest])];
  return plot({
    width,
    height: series.length * PANEL_HEIGHT + 62,
    marginLeft,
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
      rectY(bars, { fy: 'panel', x1: 'from', x2: 'to', y: 'n', fill: 'color', insetLeft: gap, insetRight: gap }),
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

/** A panel for each series. A bar's height is its sample size, and its colours the layers at which it failed. */
export function Timeline(props: ChartProps): JSX.Element {
  const period = periodOf(props.span, COLUMNS);
  const length = period.grain === 'six_hours' ? 'six hours' : `one ${period.grain}`;
  const guide = `Each bar is the measurements of ${length}; select one to list them. No bar means no data.`;
  return (
    <SeriesChart
      {...props}
      period={period}
      legend={Object.values(OUTCOMES)}
      guide={guide}
      draw={(series, width) => drawTimelines({ series, period, changes: props.changes ?? [] }, width)}
    />
  );
}
