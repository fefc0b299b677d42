import type { JSX } from 'preact';
import { href } from '../api.js';
import { columnsOf, periodOf, spanText } from '../period.js';
import type { Drawing } from './figure.js';
import { drawGrid, type Square } from './grid.js';
import { STATES } from '../../functions/api/charts/palette.js';
import { filterOf, measuredSpans, type Series, tipOf } from './series.js';
import { type ChartProps, SeriesChart } from './series-chart.js';

const COLUMNS = 62;

/** The verdict of the observers of each target, network or country in each period. */
export function Heatmap(props: ChartProps): JSX.Element {
  const period = periodOf(props.span, COLUMNS);
  function squaresOf({ label, points }: Series, row: number): Square[] {
    const byStart = new Map(points.map((point) => [Date.parse(point.since), point]));
    return columnsOf(period).flatMap((column): Square | Square[] => {
      const point = byStart.get(column.from);
      if (!point)
        return { ...column, row, state: STATES.none, title: `${label}\n${spanText(column)}\nNo measurements` };
      const link = href('/measurements', filterOf(point));
      const square = { row, state: STATES[point.state], title: tipOf(label, point), href: link };
      return measuredSpans(point).map((span) => ({ ...span, ...square }));
    });
  }
  function draw(series: readonly Series[], width: number): Drawing {
    const labels = series.map(({ label }) => label);
    return drawGrid({ labels, span: period, squares: series.flatMap(squaresOf), changes: props.changes }, width);
  }
  return (
    <SeriesChart
      {...props}
      period={period}
      legend={Object.values(STATES)}
      guide="Each observer (a probe, or a test run with no probe id) counts once however much it measured. Select a square to list its measurements."
      draw={draw}
    />
  );
}
