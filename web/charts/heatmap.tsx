import type { JSX } from 'preact';
import { iso, periodOf, startsOf } from '../period.js';
import { readableTime } from '../words.js';
import type { Drawing } from './figure.js';
import { drawGrid, type Square } from './grid.js';
import { stateOf, STATES } from './palette.js';
import { sampleText, type Series } from './series.js';
import { type ChartProps, SeriesChart } from './series-chart.js';

const COLUMNS = 62;

/** The verdict of each target, network or country in each period. */
export function Heatmap(props: ChartProps): JSX.Element {
  const period = periodOf(props.span, COLUMNS);
  const squaresOf = ({ label, cells, link }: Series, row: number): Square[] =>
    startsOf(period).map((time) => ({
      row,
      time,
      state: stateOf(cells.get(time)),
      title: `${label}\n${readableTime(iso(time))}\n${sampleText(cells.get(time))}`,
      href: cells.has(time) ? link({ from: time, to: time + period.step }) : undefined,
    }));
  function draw(series: readonly Series[], width: number): Drawing {
    const labels = series.map(({ label }) => label);
    return drawGrid({ labels, period, squares: series.flatMap(squaresOf), changes: props.changes }, width);
  }
  return (
    <SeriesChart
      {...props}
      period={period}
      legend={Object.values(STATES)}
      note={(hasMore) => hasMore && `The ${props.top} with the most blocked measurements.`}
      draw={draw}
    />
  );
}
