import { axisY, dot, plot, pointer, rect, tip } from '@observablehq/plot';
import type { Period } from '../period.js';
import { clipped } from '../words.js';
import type { Drawing } from './figure.js';
import { FONT, INK, STATES, type Swatch } from './palette.js';
import { changeMarks, type Change, timeScale } from './time-axis.js';

const ROW_HEIGHT = 26;

export interface Square {
  readonly row: number;
  readonly time: number;
  readonly state: Swatch;
  readonly title: string;
  readonly href?: string;
}

export interface Grid {
  readonly labels: readonly string[];
  readonly period: Period;
  readonly squares: readonly Square[];
  readonly changes?: readonly Change[];
}

/** Rows over time. Where nothing was measured there is no colour, only a dot. */
export function drawGrid({ labels, period, squares, changes = [] }: Grid, width: number): Drawing {
  const letters = Math.min(width < 600 ? 14 : 30, Math.max(...labels.map(({ length }) => length)));
  const marginLeft = 14 + letters * 7;
  const marginTop = changes.length > 0 ? 24 : 4;
  const squareWidth = ((width - marginLeft) * period.step) / (period.to - period.from);
  const middle = { x: ({ time }: Square) => time + period.step / 2, y: ({ row }: Square) => row + 0.5 };
  const gap = squareWidth > 5 ? 0.5 : 0;
  return plot({
    width,
    height: labels.length * ROW_HEIGHT + marginTop + 38,
    marginLeft,
    marginTop,
    marginRight: 24,
    marginBottom: 38,
    style: { fontFamily: FONT, fontSize: '12px', color: INK },
    x: timeScale(period, width - marginLeft),
    y: { domain: [labels.length, 0] },
    color: { type: 'identity' },
    marks: [
      axisY(
        labels.map((_, row) => row + 0.5),
        { tickSize: 0, label: null, tickFormat: (y: number) => clipped(labels[y - 0.5] ?? '', letters) },
      ),
      rect(
        squares.filter(({ state }) => state !== STATES.none),
        {
          x1: 'time',
          x2: ({ time }: Square) => time + period.step,
          y1: 'row',
          y2: ({ row }: Square) => row + 1,
          fill: ({ state }: Square) => state.color,
          insetTop: 2,
          insetBottom: 2,
          insetLeft: gap,
          insetRight: gap,
        },
      ),
      dot(
        squares.filter(({ state }) => state === STATES.none),
        { ...middle, r: 0.8, fill: '#8a95a1' },
      ),
      ...changeMarks(changes, period),
      tip([...squares], pointer({ ...middle, title: 'title', lineWidth: 30 })),
    ],
  });
}
