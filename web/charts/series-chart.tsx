import type { JSX } from 'preact';
import { href } from '../api.js';
import { Count, FAILED } from '../parts/counts.js';
import { fileName } from '../parts/downloads.js';
import { Loaded } from '../parts/loaded.js';
import { NothingHere } from '../parts/ranged.js';
import type { TableProps } from '../parts/table.js';
import { bounds, dayOf, type Period, type Span, spanText } from '../period.js';
import { mechanismName, number } from '../words.js';
import { type Drawing, Figure } from './figure.js';
import type { Swatch } from '../../functions/api/charts/palette.js';
import {
  filterOf,
  KEY_WORDS,
  loadSeries,
  observersText,
  pageOf,
  type Series,
  type SeriesQuery,
  stateText,
} from './series.js';
import type { Change } from '../../functions/api/charts/time-axis.js';

export interface ChartProps extends Omit<SeriesQuery, 'period'> {
  readonly title: string;
  readonly span: Span;
  readonly changes?: readonly Change[];
}

interface SeriesChartProps extends ChartProps {
  readonly period: Period;
  readonly legend: readonly Swatch[];
  /** A sentence on how to read the chart. */
  readonly guide: string;
  draw(series: readonly Series[], width: number): Drawing;
}

function seriesTable(series: readonly Series[], { by }: ChartProps): Omit<TableProps, 'label'> {
  return {
    head: [KEY_WORDS[by], 'By observers', 'Measurements', 'Failed', 'Down or refused', 'OK', 'Commonest failure'],
    rows: series.map(({ label, total }) => {
      const [of, page] = [filterOf(total), pageOf(by, total)];
      return [
        <a href={page}>{label}</a>,
        <>
          {stateText(total)}
          <div class="note">{observersText(total)}</div>
        </>,
        <Count n={total.n_measurements} of={of} />,
        <Count n={total.n_blocked} of={{ ...of, ...FAILED }} />,
        <Count n={total.n_down} of={{ ...of, verdict: 'down' }} />,
        <Count n={total.n_ok} of={{ ...of, verdict: 'ok' }} />,
        mechanismName(total.commonest_failure),
      ];
    }),
  };
}

/** Loads a chart's series, and shows its drawing with a legend, a table and downloads. */
export function SeriesChart(props: SeriesChartProps): JSX.Element {
  const { title, legend, guide, draw, filter, span, by } = props;
  const name = fileName(
    Object.values(filter),
    `by ${KEY_WORDS[by].toLowerCase()}`,
    dayOf(span.from),
    dayOf(span.to - 1),
  );
  return (
    <Loaded load={() => loadSeries(props)}>
      {({ series, n_rows, query, citation }) =>
        series.length === 0 ? (
          <NothingHere of={filter} span={span}>
            Nothing was measured in this range.
          </NothingHere>
        ) : (
          <>
            <p class="note">
              {guide} {n_rows > series.length && `These are the ${series.length} most affected of ${number(n_rows)}.`}{' '}
              <a href={href('/measurements', { ...filter, ...bounds(span) })}>List all measurements</a>
            </p>
            <Figure
              {...{ citation, title, legend, name }}
              source={{ path: 'series', query }}
              table={seriesTable(series, props)}
              tableTitle={`As a table, for all of ${spanText(span)}`}
              draw={(width) => draw(series, width)}
            />
          </>
        )
      }
    </Loaded>
  );
}
