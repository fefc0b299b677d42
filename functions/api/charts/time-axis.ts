import { type Markish, ruleX, type ScaleOptions, text } from '@observablehq/plot';
import { INK } from './palette.js';

const PIXELS_PER_TICK = 90;
const LEAST_PIXELS = 3;

/** A half-open range in milliseconds. */
export interface Span {
  readonly from: number;
  readonly to: number;
}

/** A moment to mark, such as an onset. */
export interface Change {
  readonly label: string;
  readonly time: number;
}

export function timeScale({ from, to }: Span, pixels: number): ScaleOptions {
  return {
    type: 'utc',
    domain: [new Date(from), new Date(to)],
    ticks: Math.max(2, pixels / PIXELS_PER_TICK),
    label: null,
  };
}

/** Widens a span to a few pixels, so that it stays visible in a chart of a long range. */
export function visible({ from, to }: Span, chart: Span, pixels: number): Span {
  return { from, to: Math.max(to, from + (LEAST_PIXELS * (chart.to - chart.from)) / pixels) };
}

/** The first label stands before its line and the second after, so that two close ones do not overlap. */
export function changeMarks(changes: readonly Change[], { from, to }: Span, facet: object = {}): Markish[] {
  return changes.flatMap(({ label, time }, index) =>
    time < from || time > to
      ? []
      : [
          ruleX([new Date(time)], { stroke: INK, strokeWidth: 1.5, strokeDasharray: '4 3', insetTop: -18 }),
          text([label], {
            ...facet,
            x: () => new Date(time),
            frameAnchor: 'top',
            dy: -18,
            fontWeight: 700,
            textAnchor: index === 0 ? 'end' : 'start',
            dx: index === 0 ? -5 : 5,
          }),
        ],
  );
}
