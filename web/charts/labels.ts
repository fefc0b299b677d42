import { FONT } from '../../functions/api/charts/palette.js';

const ruler = document.createElement('canvas').getContext('2d');

/** The width of a text in pixels, in the charts' font. */
export function widthOf(text: string, weight = 400): number {
  if (ruler) ruler.font = `${weight} 12px ${FONT}`;
  return ruler?.measureText(text).width ?? 12 * text.length;
}

/** Truncates a text to this width, with an ellipsis. */
export function fitted(text: string, pixels: number, weight = 400): string {
  if (widthOf(text, weight) <= pixels) return text;
  const letters = [...text].slice(0, Math.max(1, pixels / 3));
  while (letters.length > 1 && widthOf(`${letters.join('')}…`, weight) > pixels) letters.pop();
  return `${letters.join('')}…`;
}
