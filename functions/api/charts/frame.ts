import { FONT, INK, type Swatch } from './palette.js';

const SVG = 'http://www.w3.org/2000/svg';
const MARGIN = 20;
const LINE = 18;
/** A little more than the mean width of a character at 12 pixels. */
const CHARACTER = 6.6;

export interface Framing {
  readonly title: string;
  readonly legend: readonly Swatch[];
  readonly citation: string;
}

function wrapped(text: string, characters: number): string[] {
  return text.match(new RegExp(`\\S.{0,${Math.floor(characters)}}(?=\\s|$)|\\S+`, 'g')) ?? [];
}

/** The chart as a file that stands alone: with its title, legend and citation. */
export function standaloneSvg(chart: Element, { title, legend, citation }: Framing): SVGElement {
  function element(name: string, attributes: Readonly<Record<string, string | number>>, text = ''): SVGElement {
    const node = chart.ownerDocument.createElementNS(SVG, name);
    for (const [key, value] of Object.entries(attributes)) node.setAttribute(key, String(value));
    if (text) node.textContent = text;
    return node;
  }

  const [width, height] = [Number(chart.getAttribute('width')), Number(chart.getAttribute('height'))];
  const parts: Element[] = [];
  let y = MARGIN;
  for (const line of wrapped(title, width / 10))
    parts.push(element('text', { x: MARGIN, y: (y += 22) - 6, 'font-size': 17, 'font-weight': 700 }, line));
  let x = Infinity;
  for (const { label, color } of legend) {
    const length = 32 + label.length * CHARACTER;
    if (x + length > width) [x, y] = [MARGIN, y + LINE];
    parts.push(
      element('rect', { x, y: y - 10, width: 11, height: 11, fill: color, stroke: '#9aa3ac' }),
      element('text', { x: x + 16, y }, label),
    );
    x += length;
  }
  const copy = element('g', { transform: `translate(${MARGIN},${y + 10})` });
  copy.append(chart.cloneNode(true));
  y += height + 10;
  for (const line of wrapped(citation, width / CHARACTER))
    parts.push(element('text', { x: MARGIN, y: (y += LINE), fill: '#535e69' }, line));
  const size = { width: width + 2 * MARGIN, height: y + MARGIN };
  const svg = element('svg', {
    xmlns: SVG,
    role: 'img',
    ...size,
    viewBox: `0 0 ${size.width} ${size.height}`,
    'font-family': FONT,
    'font-size': 12,
    fill: INK,
  });
  svg.append(element('title', {}, title), element('rect', { ...size, fill: 'white' }), copy, ...parts);
  return svg;
}
