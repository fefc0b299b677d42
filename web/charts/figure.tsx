import type { Plot } from '@observablehq/plot';
import type { JSX } from 'preact';
import { useEffect, useRef } from 'preact/hooks';
import { type Framing, standaloneSvg } from '../../functions/api/charts/frame.js';
import type { Query } from '../api.js';
import { CsvLink } from '../parts/downloads.js';
import { Disclosure } from '../parts/disclosure.js';
import { Table, type TableProps } from '../parts/table.js';
import { saveSvg } from './export.js';

/** A chart is redrawn at this width for download, so that the file is the same on every screen. */
const EXPORT_WIDTH = 1040;

export type Drawing = (SVGSVGElement | HTMLElement) & Plot;

interface FigureProps extends Framing {
  /** The API call that gave the numbers. */
  readonly source: { readonly path: string; readonly query: Query };
  /** The file name of its downloads, without the extension. */
  readonly name: string;
  readonly tableTitle?: string;
  /** The chart's data as a table, for keyboard users and screen readers. */
  readonly table: Omit<TableProps, 'label'>;
  draw(width: number): Drawing;
}

function mount(holder: HTMLElement, chart: Drawing, title: string): void {
  // Plot names its groups, which a screen reader would read out one by one.
  for (const group of chart.querySelectorAll('[aria-label]')) group.removeAttribute('aria-label');
  chart.setAttribute('role', 'img');
  chart.setAttribute('aria-label', `${title}. The table below has the numbers.`);
  // Plot exposes the datum under the pointer as `chart.value`. A faceted chart sets it one frame later.
  chart.addEventListener('click', () =>
    requestAnimationFrame(() => {
      const { href } = (chart.value ?? {}) as { href?: string };
      if (href) location.assign(href);
    }),
  );
  holder.replaceChildren(chart);
}

/**
 * Plot pins its tooltip on a mouse press, and uses the next press to unpin it. After Back, that would swallow a click.
 */
function preventPinnedTip(press: PointerEvent): void {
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
      <div class="chart" ref={holder} onPointerDownCapture={preventPinnedTip} />
      <Disclosure name={title} summary={tableTitle}>
        <Table label={title} {...table} />
      </Disclosure>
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
