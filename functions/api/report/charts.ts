import { html } from 'hono/html';
import { groupBy, setOf, sumOf } from '../../platform/collections.js';
import { DAY, fromIso, HOUR, type Seconds, type TimeRange, toIso } from '../../platform/time.js';
import type { Block } from '../../queries/blocks.js';
import { clipped } from '../../queries/words.js';
import type { Content } from './content.js';
import { clock, networkName, number, periodName, placeName, shortDate, siteName } from './words.js';

export type Markup = ReturnType<typeof html>;

const WIDTH = 720;
const RIGHT = WIDTH - 24;
/** Below the title, the period and the legend. */
const TOP = 72;
const ROW = 20;
const MOST_ROWS = 30;
/** With no more sites than this, each of their networks gets a row. */
const FEW_SITES = 3;
const MOST_TICKS = 7;
const TICK_STEPS = [
  HOUR,
  3 * HOUR,
  6 * HOUR,
  12 * HOUR,
  ...[1, 2, 7, 14, 28, 91, 182, 364, 1456].map((days) => days * DAY),
];

const COLORS = { blocking: '#b3261e', standing: '#e39a6d', shutdown: '#30343b', ok: '#9db8cc', other: '#e0e0e0' };
const KIND_LABELS = {
  blocking: 'Blocked',
  standing: 'Blocked since before it was measured',
  shutdown: 'Possible shutdown',
};

interface Frame {
  readonly title: string;
  readonly legend: readonly (readonly [color: string, label: string])[];
  readonly left: number;
  readonly height: number;
  readonly note?: string;
  draw(x: (time: Seconds) => number): unknown;
}

const rounded = (value: number): number => Math.round(value * 10) / 10;

function ticksOf({ from, to }: TimeRange): [Seconds, string][] {
  const step = TICK_STEPS.find((size) => (to - from) / size <= MOST_TICKS) ?? to - from;
  const unit = Math.min(step, DAY);
  const first = Math.ceil(from / unit) * unit;
  return Array.from({ length: Math.ceil((to - first) / step) }, (_, index) => {
    const time = first + index * step;
    const date = step > 28 * DAY ? shortDate(time) : shortDate(time).replace(/ \d+$/, '');
    return [time, time % DAY === 0 ? date : clock(time)];
  });
}

/** A chart that stands alone: it has its own title, period, legend and source. */
function framed({ range }: Content, { title, legend, left, height, note = '', draw }: Frame): Markup {
  const x = (time: Seconds): number =>
    rounded(
      left + ((RIGHT - left) * (Math.min(Math.max(time, range.from), range.to) - range.from)) / (range.to - range.from),
    );
  const bottom = TOP + height;
  const keys = legend.map(([color, label], index) => {
    const at = sumOf(legend.slice(0, index), ([, earlier]) => 32 + earlier.length * 6.4);
    return html`<rect x="${rounded(at)}" y="46" width="11" height="11" fill="${color}" /><text
        x="${rounded(at + 16)}"
        y="56"
        >${label}</text
      >`;
  });
  const ticks = ticksOf(range).map(
    ([time, label]) =>
      html`<line x1="${x(time)}" x2="${x(time)}" y1="${TOP}" y2="${bottom + 4}" stroke="#ddd" /><text
          x="${x(time)}"
          y="${bottom + 18}"
          text-anchor="middle"
          >${label}</text
        >`,
  );
  // prettier-ignore
  return html`<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 ${WIDTH} ${bottom + 46}" role="img" font-family="Helvetica, Arial, sans-serif" font-size="12" fill="#222">
<title>${title}</title><rect width="100%" height="100%" fill="#fff"/>
<text y="16" font-size="15" font-weight="bold">${title}</text><text y="34" fill="#555">${periodName(range)}</text>
${keys}${ticks}${draw(x)}<line x1="${left}" x2="${RIGHT}" y1="${bottom}" y2="${bottom}" stroke="#888"/>
<text y="${bottom + 41}" font-size="10.5" fill="#555">${note}Times are UTC. Source: OONI measurements, analysed by oonipipe.</text>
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
    const network = probe_asn === 0 ? 'Whole country' : networkName(content, probe_asn);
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

export function timeline(content: Content): Markup {
  const { blocks, range, probe_cc } = content;
  const all = rowsOf(content);
  const rows = all.slice(0, MOST_ROWS).map(([label, own]) => [clipped(label, 40), own] as const);
  const kinds = (['standing', 'blocking', 'shutdown'] as const).filter((kind) =>
    blocks.some((block) => block.kind === kind),
  );
  const [only, ...others] = setOf(blocks.map(({ site }) => site));
  const left = Math.max(20, ...rows.map(([label]) => 12 + label.length * 6.5));
  return framed(content, {
    title: `When ${only && others.length === 0 ? `${clipped(siteName(only), 40)} was` : 'sites and apps were'} blocked in ${placeName(probe_cc)}`,
    legend: kinds.map((kind) => [COLORS[kind], KIND_LABELS[kind]]),
    left,
    height: Math.max(1, rows.length) * ROW + 6,
    note: `${all.length > rows.length ? `The first ${rows.length} of ${number(all.length)} rows. ` : ''}No bar means no block was established. `,
    draw: (x) =>
      rows.map(([label, own], index) => {
        const y = TOP + index * ROW + 4;
        const bars = kinds.flatMap((kind) =>
          spellsOf(own.filter((block) => block.kind === kind))
            .filter(({ from, to }) => from < range.to && to > range.from)
            .map(
              ({ from, to }) =>
                html`<rect
                  x="${x(from)}"
                  y="${y}"
                  width="${rounded(Math.max(1.5, x(to) - x(from)))}"
                  height="14"
                  fill="${COLORS[kind]}"
                />`,
            ),
        );
        return html`<text x="${left - 8}" y="${y + 11}" text-anchor="end">${label}</text>${bars}`;
      }),
  });
}

export function checksChart(content: Content): Markup {
  const { cells, grain, probe_cc } = content;
  const [height, size] = [150, grain === 'hour' ? HOUR : DAY];
  const most = cells.reduce((top, { n_measurements }) => Math.max(top, n_measurements), 1);
  const power = 10 ** Math.floor(Math.log10(Math.max(1, most / 4)));
  const step = [1, 2, 5, 10].map((factor) => factor * power).find((each) => most / each <= 4) ?? most;
  const lines = Array.from({ length: Math.ceil(most / step) + 1 }, (_, index) => index * step);
  const y = (count: number): number => rounded(TOP + height - (height * count) / (lines.at(-1) ?? most));
  const left = 14 + 7 * number(lines.at(-1) ?? most).length;
  return framed(content, {
    title: `Checks from ${placeName(probe_cc)}, by ${grain}`,
    legend: [
      [COLORS.blocking, 'Signs of interference'],
      [COLORS.ok, 'Worked'],
      [COLORS.other, 'Site down, or inconclusive'],
    ],
    left,
    height,
    draw: (x) => [
      lines.map(
        (count) =>
          html`<line x1="${left}" x2="${RIGHT}" y1="${y(count)}" y2="${y(count)}" stroke="#eee" /><text
              x="${left - 6}"
              y="${y(count) + 4}"
              text-anchor="end"
              >${number(count)}</text
            >`,
      ),
      cells.map(({ ts = '', n_blocked, n_ok, n_measurements }) => {
        const [start, end] = [x(fromIso(ts)), x(fromIso(ts) + size)];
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
    ],
  });
}
