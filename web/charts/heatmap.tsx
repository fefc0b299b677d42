import type { JSX } from 'preact';
import { Empty, Loaded, type TableProps } from '../parts.js';
import { iso, periodOf, type Span, startsOf } from '../period.js';
import { number, readableTime } from '../words.js';
import { Figure } from './figure.js';
import { drawGrid, type Square } from './grid.js';
import { stateOf, STATES } from './palette.js';
import { KEY_WORDS, loadSeries, sampleText, type Series, type SeriesQuery } from './series.js';
import type { Change } from './time-axis.js';

const COLUMNS = 62;

export interface ChartProps extends Omit<SeriesQuery, 'period'> {
  readonly title: string;
  readonly span: Span;
  readonly changes?: readonly Change[];
  /** Said in its place if there is nothing to draw. */
  readonly empty: string;
}

export function seriesTable(series: readonly Series[], { by, span }: ChartProps): Omit<TableProps, 'label'> {
  return {
    head: [KEY_WORDS[by], 'Measurements', 'Result', 'Commonest failure'],
    rows: series.map(({ label, total, link }) => [
      <a href={link(span)}>{label}</a>,
      number(total.n_measurements),
      sampleText(total),
      total.mechanism,
    ]),
  };
}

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
  return (
    <Loaded load={() => loadSeries({ ...props, period })}>
      {({ series, hasMore, source, citation }) =>
        series.length === 0 ? (
          <Empty>{props.empty}</Empty>
        ) : (
          <>
            {hasMore && (
              <p class="note">
                The {props.top} with the most {props.order === 'n_blocked' ? 'blocked ' : ''}measurements.
              </p>
            )}
            <Figure
              {...{ source, citation, title: props.title }}
              legend={Object.values(STATES)}
              table={seriesTable(series, props)}
              draw={(width) =>
                drawGrid(
                  {
                    labels: series.map(({ label }) => label),
                    period,
                    squares: series.flatMap(squaresOf),
                    changes: props.changes,
                  },
                  width,
                )
              }
            />
          </>
        )
      }
    </Loaded>
  );
}
