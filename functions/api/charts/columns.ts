import { axisY, gridY, type Markish, type Plot, plot, rectY, ruleY } from '@observablehq/plot';
import { sumBy } from 'es-toolkit';
import { number } from '../../queries/claims/format.js';
import { FONT, INK } from './palette.js';
import { type Span, timeScale } from './time-axis.js';

/** The measurements of one period in one panel, from the bottom up. */
export interface Column extends Span {
  readonly panel: number;
  readonly parts: readonly { readonly n: number; readonly color: string }[];
}

interface Layout {
  readonly period: Span & { readonly step: number };
  readonly width: number;
  readonly height: number;
  /** Default: the browser's. */
  readonly document?: Document;
  /** Labels, marked moments and tips, given the width of a panel. Default: none. */
  readonly overlay?: (width: number) => Markish[];
}

/** Stacked counts over time, for the dashboard and the report. A column's height is its sample size. */
export function drawColumns(columns: readonly Column[], layout: Layout): (SVGSVGElement | HTMLElement) & Plot {
  const { period, width, height, document, overlay } = layout;
  const bars = columns
    .flatMap(({ parts, ...column }) => parts.map((part) => ({ ...column, ...part })))
    .filter(({ n }) => n > 0);
  const tallest = columns.reduce(
    (most, { parts }) =>
      Math.max(
        most,
        sumBy(parts, ({ n }) => n),
      ),
    1,
  );
  const [marginLeft, marginRight] = [16 + 7 * number(tallest).length, 24];
  const gap = (width * period.step) / (period.to - period.from) > 5 ? 0.5 : 0;
  const ticks = [...new Set([Math.ceil(tallest / 2), tallest])];
  return plot({
    ...{ document, width, height, marginLeft, marginRight, marginTop: 24, marginBottom: 38 },
    style: { fontFamily: FONT, fontSize: '12px', color: INK },
    x: timeScale(period, width),
    y: { domain: [0, tallest], insetTop: overlay ? 24 : 0 },
    fy: { axis: null, padding: 0.08, paddingOuter: 0 },
    color: { type: 'identity' },
    marks: [
      gridY(ticks),
      axisY(ticks, { tickSize: 0, label: null, tickFormat: number }),
      rectY(bars, { fy: 'panel', x1: 'from', x2: 'to', y: 'n', fill: 'color', insetLeft: gap, insetRight: gap }),
      ruleY([0], { stroke: '#8a95a1' }),
      overlay?.(width - marginLeft - marginRight),
    ],
  });
}
