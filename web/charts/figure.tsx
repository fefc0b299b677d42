import type { Plot } from '@observablehq/plot';
import type { JSX } from 'preact';
import { useEffect, useRef } from 'preact/hooks';
import { type Framing, standaloneSvg } from '../../functions/api/charts/frame.js';
import type { Query } from '../api.js';
import { CsvLink } from '../parts/downloads.js';
import { Fold } from '../parts/fold.js';
import { Table, type TableProps } from '../parts/table.js';
import { saveSvg } from './export.js';

/** A downloaded chart is drawn afresh at this width, so that one from a phone is as good as any. */
const EXPORT_WIDTH = 1040;

export type Drawing = (SVGSVGElement | HTMLElement) & Plot;

interface FigureProps extends Framing {
  /** The API call that gave the numbers. */
  readonly source: { readonly path: string; readonly query: Query };
  /** Of its downloads, without the ending. */
  readonly name: string;
  readonly tableTitle?: string;
  /** The same in words and links, for the keyboard and for screen readers. */
  readonly table: Omit<TableProps, 'label'>;
  draw(width: number): Drawing;
}

function mount(holder: HTMLElement, chart: Drawing, title: string): void {
  // Plot names its groups, which a screen reader would read out one by one.
  for (const group of chart.querySelectorAll('[aria-label]')) group.removeAttribute('aria-label');
  chart.setAttribute('role', 'img');
  chart.setAttribute('aria-label', `${title}. The table below has the numbers.`);
  // Plot keeps what is under the pointer, or the finger, as the chart's value. A chart with panels has it a frame later.
  chart.addEventListener('click', () =>
    requestAnimationFrame(() => {
      const { href } = (chart.value ?? {}) as { href?: string };
      if (href) location.assign(href);
    }),
  );
  holder.replaceChildren(chart);
}

/** On a press, Plot pins its tip, and spends the next on letting it go. After Back, that one would be lost. */
function keepTipLoose(press: PointerEvent): void {
  if (press.pointerType === 'mouse') press.stopPropagation();
}

/** A chart with its legend, citation, downloads and table. */
export function Figure({ source, name, table, tableTitle = 'As a table', draw, ...framing }: FigureProps): JSX.Element {
  const holder = useRef<HTMLDivElement>(null);
  const { title, legend, citation } = framing;
  useEffect(() => {
    let drawn = 0;
    const observer = new ResizeObserver(() => {
      const node = holder.current;
      if (node && node.clientWidth !== drawn) mount(node, draw((drawn = node.clientWidth)), title);
    });
    if (holder.current) observer.observe(holder.current);
    return () => observer.disconnect();
  }, []);
  return (
    <figure>
      <ul class="legend">
        {legend.map(({ label, color }) => (
          <li>
            <span style={{ background: color }} />
            {label}
          </li>
        ))}
      </ul>
      <div class="chart" ref={holder} onPointerDownCapture={keepTipLoose} />
      <Fold name={title} summary={tableTitle}>
        <Table label={title} {...table} />
      </Fold>
      <figcaption>
        <span>{citation}</span>
        <span class="downloads">
          <button
            aria-label={`Download SVG: ${title}`}
            onClick={() => saveSvg(name, standaloneSvg(draw(EXPORT_WIDTH), framing))}
          >
            Download SVG
          </button>
          <CsvLink {...source} name={name} label={title} />
        </span>
      </figcaption>
    </figure>
  );
}
