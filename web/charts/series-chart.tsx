import type { ComponentChildren, JSX } from 'preact';
import { Empty } from '../parts/layout.js';
import { Loaded } from '../parts/loaded.js';
import type { TableProps } from '../parts/table.js';
import type { Period, Span } from '../period.js';
import { number } from '../words.js';
import { type Drawing, Figure } from './figure.js';
import type { Swatch } from './palette.js';
import { KEY_WORDS, loadSeries, sampleText, type Series, type SeriesQuery } from './series.js';
import type { Change } from './time-axis.js';

export interface ChartProps extends Omit<SeriesQuery, 'period'> {
  readonly title: string;
  readonly span: Span;
  readonly changes?: readonly Change[];
}

interface SeriesChartProps extends ChartProps {
  readonly period: Period;
  readonly legend: readonly Swatch[];
  /** What to say above the chart, given whether series were left out. */
  note(hasMore: boolean): ComponentChildren;
  draw(series: readonly Series[], width: number): Drawing;
}

function seriesTable(series: readonly Series[], { by, span }: ChartProps): Omit<TableProps, 'label'> {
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

/** Loads the series of a chart and frames its drawing. */
export function SeriesChart(props: SeriesChartProps): JSX.Element {
  const { title, legend, note, draw } = props;
  return (
    <Loaded load={() => loadSeries(props)}>
      {({ series, hasMore, source, citation }) =>
        series.length === 0 ? (
          <Empty>Nothing was measured in this range.</Empty>
        ) : (
          <>
            {note(hasMore) && <p class="note">{note(hasMore)}</p>}
            <Figure
              {...{ source, citation, title, legend }}
              table={seriesTable(series, props)}
              draw={(width) => draw(series, width)}
            />
          </>
        )
      }
    </Loaded>
  );
}
