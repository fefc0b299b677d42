import { pointerX, text, tip } from '@observablehq/plot';
import type { JSX } from 'preact';
import { drawColumns } from '../../functions/api/charts/columns.js';
import { href, type Point } from '../api.js';
import { type Period, periodOf } from '../period.js';
import type { Drawing } from './figure.js';
import { fitted } from './labels.js';
import { INK, OUTCOMES } from '../../functions/api/charts/palette.js';
import { filterOf, measuredSpans, type Series, tipOf } from './series.js';
import { type ChartProps, SeriesChart } from './series-chart.js';
import { type Change, changeMarks, visible } from '../../functions/api/charts/time-axis.js';

const COLUMNS = 170;
const PANEL_HEIGHT = 88;

interface Timelines {
  readonly series: readonly Series[];
  readonly period: Period;
  readonly changes: readonly Change[];
}

/** A bar's segments. Failures with a cause other than blocking get one colour, instead of a colour for each layer. */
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
  const outcomes = Object.keys(OUTCOMES) as (keyof typeof OUTCOMES)[];
  const columns = series.flatMap(({ label, points }, panel) =>
    points.map((point) => {
      const [spans, counts] = [measuredSpans(point), partsOf(point)];
      const { from, to } = visible({ from: spans[0]?.from ?? 0, to: spans.at(-1)?.to ?? 0 }, period, width);
      return {
        ...{ panel, from, to, middle: (from + to) / 2, height: point.n_measurements },
        parts: outcomes.map((name) => ({ n: counts[name], color: OUTCOMES[name].color })),
        title: tipOf(label, point),
        href: href('/measurements', filterOf(point)),
      };
    }),
  );
  const labelsFor = (pixels: number): object[] =>
    series.map(({ label }, panel) => ({ panel, label: fitted(label, pixels, 600) }));
  return drawColumns(columns, {
    ...{ period, width, height: series.length * PANEL_HEIGHT + 62 },
    overlay: (pixels) => [
      ...changeMarks(changes, period, { fy: () => 0 }),
      text(labelsFor(pixels), {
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
