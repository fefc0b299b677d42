import { html } from 'hono/html';
import { EVENT_KINDS, kindOfEvent, KINDS, PAGING_KINDS } from '../../../rules/event-kinds.js';
import { groupBy, setOf, sumOf } from '../../platform/collections.js';
import { DAY, fromIso, HOUR, type Seconds, type TimeRange, toIso } from '../../platform/time.js';
import type { Block } from '../../queries/blocks.js';
import { clipped } from '../../queries/words.js';
import { clock, number, periodName, placeName, shortDate, siteName } from '../../queries/claims/format.js';
import { type Content, networkOf } from './content.js';

export type Markup = ReturnType<typeof html>;

interface Size {
  readonly width: number;
  readonly mostTicks: number;
  /** Lines wrap, the legend is a column, and a row's label stands above it. */
  readonly isStacked: boolean;
}

const PAGE: Size = { width: 720, mostTicks: 7, isStacked: false };
/** What a screen of 390 px leaves between the margins. A page's chart shrunk to that has letters of 6 px. */
export const PHONE: Size = { width: 350, mostTicks: 5, isStacked: true };
const RIGHT_MARGIN = 24;
const LINE = 18;
/** Of the font's size, generously. */
const LETTER_WIDTH = 0.56;
const ROW = 20;
const MOST_ROWS = 30;
/** With no more sites than this, each of their networks gets a row. */
const FEW_SITES = 3;
const TICK_STEPS = [
  HOUR,
  3 * HOUR,
  6 * HOUR,
  12 * HOUR,
  ...[1, 2, 7, 14, 28, 91, 182, 364, 1456].map((days) => days * DAY),
];

const COLORS = { blocking: KINDS.blocking.color, ok: '#9db8cc', other: '#e0e0e0' };

interface Frame {
  readonly title: string;
  readonly legend: readonly (readonly [color: string, label: string])[];
  readonly left: number;
  readonly height: number;
  readonly note?: string;
  draw(x: (time: Seconds) => number, top: number): unknown;
}

const rounded = (value: number): number => Math.round(value * 10) / 10;

function linesOf(text: string, fontSize: number, { width, isStacked }: Size): string[] {
  if (!isStacked) return [text];
  const most = Math.floor(width / (fontSize * LETTER_WIDTH));
  return text.match(new RegExp(`\\S.{0,${most - 1}}(?= |$)|\\S{${most}}`, 'gu')) ?? [];
}

function ticksOf({ from, to }: TimeRange, { mostTicks }: Size): [Seconds, string][] {
  const step = TICK_STEPS.find((size) => (to - from) / size <= mostTicks) ?? to - from;
  const unit = Math.min(step, DAY);
  const first = Math.ceil(from / unit) * unit;
  return Array.from({ length: Math.ceil((to - first) / step) }, (_, index) => {
    const time = first + index * step;
    const date = step > 28 * DAY ? shortDate(time) : shortDate(time).replace(/ \d+$/, '');
    return [time, time % DAY === 0 ? date : clock(time)];
  });
}

/** A chart that stands alone: it has its own title, period, legend and source. */
function framed({ range }: Content, size: Size, { title, legend, left, height, note = '', draw }: Frame): Markup {
  const { width, isStacked } = size;
  const right = width - RIGHT_MARGIN;
  const titles = linesOf(title, 15, size);
  const periods = linesOf(periodName(range), 12, size);
  const notes = linesOf(`${note}Times are UTC. Source: OONI measurements, analysed by oonipipe.`, 10.5, size);
  const legendTop = 10 + (titles.length + periods.length) * LINE;
  const top = legendTop + 8 + (isStacked ? legend.length : 1) * LINE;
  const x = (time: Seconds): number =>
    rounded(
      left + ((right - left) * (Math.min(Math.max(time, range.from), range.to) - range.from)) / (range.to - range.from),
    );
  const bottom = top + height;
  const keys = legend.map(([color, label], index) => {
    const y = legendTop + (isStacked ? index * LINE : 0);
    const at = isStacked ? 0 : sumOf(legend.slice(0, index), ([, earlier]) => 32 + earlier.length * 6.4);
    return html`<rect x="${rounded(at)}" y="${y}" width="11" height="11" fill="${color}" /><text
        x="${rounded(at + 16)}"
        y="${y + 10}"
        >${label}</text
      >`;
  });
  const ticks = ticksOf(range, size).map(
    ([time, label]) =>
      html`<line x1="${x(time)}" x2="${x(time)}" y1="${top}" y2="${bottom + 4}" stroke="#ddd" /><text
          x="${x(time)}"
          y="${bottom + 18}"
          text-anchor="middle"
          >${label}</text
        >`,
  );
  // prettier-ignore
  return html`<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 ${width} ${bottom + 32 + notes.length * 14}" role="img" font-family="Helvetica, Arial, sans-serif" font-size="12" fill="#222">
<title>${title}</title><rect width="100%" height="100%" fill="#fff"/>
${titles.map((line, index) => html`<text y="${16 + index * LINE}" font-size="15" font-weight="bold">${line}</text>`)}
${periods.map((line, index) => html`<text y="${16 + (titles.length + index) * LINE}" fill="#555">${line}</text>`)}
${keys}${ticks}${draw(x, top)}<line x1="${left}" x2="${right}" y1="${bottom}" y2="${bottom}" stroke="#888"/>
${notes.map((line, index) => html`<text y="${bottom + 41 + index * 14}" font-size="10.5" fill="#555">${line}</text>`)}
</svg>`;
}

/** The times at which any of some blocks was in place. One that has not ended is drawn up to its last sighting. */
function spellsOf(blocks: readonly Block[]): TimeRange[] {
  const spells = blocks.flatMap(({ interval_starts, interval_ends, last_blocked_at }) =>
    interval_starts.map((start, index) => ({
      from: fromIso(start),
      to: fromIso(interval_ends[index] ?? toIso(fromIso(last_blocked_at) + 1)),
    })),
  );
  const merged: { from: Seconds; to: Seconds }[] = [];
  for (const spell of spells.sort((a, b) => a.from - b.from)) {
    const last = merged.at(-1);
    if (last && spell.from <= last.to) last.to = Math.max(last.to, spell.to);
    else merged.push(spell);
  }
  return merged;
}

/** The rows of the timeline. Blocks with an onset come first, since only they have a story in time. */
function rowsOf(content: Content): [string, Block[]][] {
  const sites = setOf(content.blocks.map(({ site }) => site));
  const labelOf = ({ site, probe_asn }: Block): string => {
    const network = probe_asn === 0 ? 'Whole country' : networkOf(content, probe_asn);
    if (site === '' || sites.length === 1) return network;
    return sites.length > FEW_SITES ? siteName(site) : `${siteName(site)}, AS${probe_asn}`;
  };
  const ranked = [
    ...groupBy(
      content.stories.flatMap(({ blocks }) => blocks),
      labelOf,
    ),
  ];
  return sites.length === 1 || sites.length > FEW_SITES ? ranked : ranked.sort(([a], [b]) => a.localeCompare(b));
}

export function timeline(content: Content, size: Size = PAGE): Markup {
  const { blocks, range, probe_cc } = content;
  const all = rowsOf(content);
  const rows = all.slice(0, MOST_ROWS).map(([label, own]) => [clipped(label, 40), own] as const);
  // What has an onset is drawn last, and so on top.
  const kinds = EVENT_KINDS.filter((kind) => blocks.some((block) => block.kind === kind))
    .sort((a, b) => Number(PAGING_KINDS.includes(a)) - Number(PAGING_KINDS.includes(b)))
    .flatMap((kind) => {
      const { color, label } = kindOfEvent(kind);
      return color ? { kind, color, label } : [];
    });
  const [only, ...others] = setOf(blocks.map(({ site }) => site));
  const left = size.isStacked ? RIGHT_MARGIN + 10 : Math.max(20, ...rows.map(([label]) => 12 + label.length * 6.5));
  const above = size.isStacked ? LINE : 0;
  return framed(content, size, {
    title: `When ${only && others.length === 0 ? `${clipped(siteName(only), 40)} was` : 'sites and apps were'} blocked in ${placeName(probe_cc)}`,
    legend: kinds.map(({ color, label }) => [color, label]),
    left,
    height: Math.max(1, rows.length) * (ROW + above) + 6,
    note: `${all.length > rows.length ? `The first ${rows.length} of ${number(all.length)} rows. ` : ''}No bar means no block was established. `,
    draw: (x, top) =>
      rows.map(([label, own], index) => {
        const y = top + index * (ROW + above) + above + 4;
        const bars = kinds.flatMap(({ kind, color }) =>
          spellsOf(own.filter((block) => block.kind === kind))
            .filter(({ from, to }) => from < range.to && to > range.from)
            .map(
              ({ from, to }) =>
                html`<rect
                  x="${x(from)}"
                  y="${y}"
                  width="${rounded(Math.max(1.5, x(to) - x(from)))}"
                  height="14"
                  fill="${color}"
                />`,
            ),
        );
        return size.isStacked
          ? html`<rect x="${left}" y="${y}" width="${x(range.to) - left}" height="14" fill="#000" opacity="0.06" /><text
                x="${left}"
                y="${y - 3}"
                >${label}</text
              >${bars}`
          : html`<text x="${left - 8}" y="${y + 11}" text-anchor="end">${label}</text>${bars}`;
      }),
  });
}

const lowered = (by: number, shapes: unknown): Markup => html`<g transform="translate(0 ${by})">${shapes}</g>`;

export function checksChart(content: Content, size: Size = PAGE): Markup {
  const { cells, grain, probe_cc } = content;
  const [height, length] = [150, grain === 'hour' ? HOUR : DAY];
  const most = cells.reduce((top, { n_measurements }) => Math.max(top, n_measurements), 1);
  const power = 10 ** Math.floor(Math.log10(Math.max(1, most / 4)));
  const step = [1, 2, 5, 10].map((factor) => factor * power).find((each) => most / each <= 4) ?? most;
  const lines = Array.from({ length: Math.ceil(most / step) + 1 }, (_, index) => index * step);
  const y = (count: number): number => rounded(height - (height * count) / (lines.at(-1) ?? most));
  const left = 14 + 7 * number(lines.at(-1) ?? most).length;
  return framed(content, size, {
    title: `Checks from ${placeName(probe_cc)}, by ${grain}`,
    legend: [
      [COLORS.blocking, 'Signs of interference'],
      [COLORS.ok, 'Worked'],
      [COLORS.other, 'Site down, or inconclusive'],
    ],
    left,
    height,
    draw: (x, top) =>
      lowered(top, [
        lines.map(
          (count) =>
            html`<line
                x1="${left}"
                x2="${size.width - RIGHT_MARGIN}"
                y1="${y(count)}"
                y2="${y(count)}"
                stroke="#eee"
              /><text x="${left - 6}" y="${y(count) + 4}" text-anchor="end">${number(count)}</text>`,
        ),
        cells.map(({ ts = '', n_blocked, n_ok, n_measurements }) => {
          const [start, end] = [x(fromIso(ts)), x(fromIso(ts) + length)];
          const tops = [
            [n_measurements, COLORS.other],
            [n_blocked + n_ok, COLORS.ok],
            [n_blocked, COLORS.blocking],
          ] as const;
          return tops.map(
            ([count, color]) =>
              html`<rect
                x="${start}"
                y="${y(count)}"
                width="${rounded(Math.max(0.3, (end - start) * 0.88))}"
                height="${rounded(y(0) - y(count))}"
                fill="${color}"
              />`,
          );
        }),
      ]),
  });
}
