import { dot, plot, pointer, rect, text, tip } from '@observablehq/plot';
import type { Span } from '../period.js';
import type { Drawing } from './figure.js';
import { fitted, widthOf } from './labels.js';
import { FONT, INK, STATES, type Swatch } from '../../functions/api/charts/palette.js';
import { changeMarks, type Change, timeScale, visible } from '../../functions/api/charts/time-axis.js';

const SQUARE_HEIGHT = 26;
const LABEL_HEIGHT = 18;
const WIDEST_LABEL = 230;
/** Below this width, each label is drawn above its row, so that the row can use the full width. */
const PHONE_WIDTH = 600;

export interface Square extends Span {
  readonly row: number;
  readonly state: Swatch;
  readonly title: string;
  readonly href?: string;
}

export interface Grid {
  readonly labels: readonly string[];
  readonly span: Span;
  readonly squares: readonly Square[];
  readonly changes?: readonly Change[];
}

/** Draws rows of coloured squares over time. A period without measurements gets a dot. */
export function drawGrid({ labels, span, squares, changes = [] }: Grid, width: number): Drawing {
  const isPhone = width < PHONE_WIDTH;
  const room = isPhone ? width - 38 : Math.min(WIDEST_LABEL, Math.max(...labels.map((label) => widthOf(label))));
  const above = isPhone ? LABEL_HEIGHT : 0;
  const marginLeft = isPhone ? 14 : Math.ceil(room) + 12;
  const marginTop = changes.length > 0 ? 24 : 4;
  const middleOf = (row: number): number => row + (above + SQUARE_HEIGHT / 2) / (above + SQUARE_HEIGHT);
  const middle = { x: ({ from, to }: Square) => (from + to) / 2, y: ({ row }: Square) => middleOf(row) };
  const gap = ((width - marginLeft) * labels.length) / squares.length > 5 ? 0.5 : 0;
  return plot({
    width,
    height: labels.length * (above + SQUARE_HEIGHT) + marginTop + 38,
    marginLeft,
    marginTop,
    marginRight: 24,
    marginBottom: 38,
    style: { fontFamily: FONT, fontSize: '12px', color: INK },
    x: timeScale(span, width - marginLeft),
    y: { domain: [labels.length, 0], axis: null },
    color: { type: 'identity' },
    marks: [
      rect(
        squares.filter(({ state }) => state !== STATES.none),
        {
          x1: 'from',
          x2: (square: Square) => visible(square, span, width - marginLeft).to,
          y1: 'row',
          y2: ({ row }: Square) => row + 1,
          fill: ({ state }: Square) => state.color,
          insetTop: 2 + above,
          insetBottom: 2,
          insetLeft: gap,
          insetRight: gap,
        },
      ),
      dot(
        squares.filter(({ state }) => state === STATES.none),
        { ...middle, r: 0.8, fill: '#8a95a1' },
      ),
      ...changeMarks(changes, span),
      text(labels, {
        text: (label: string) => fitted(label, room),
        y: (_, row) => middleOf(row),
        frameAnchor: 'left',
        ...(isPhone
          ? { dy: -(SQUARE_HEIGHT + above) / 2 + 3, stroke: 'white', fill: INK }
          : { textAnchor: 'end', dx: -8 }),
      }),
      tip([...squares], pointer({ ...middle, title: 'title', lineWidth: 30 })),
    ],
  });
}
