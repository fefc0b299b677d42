import Table from 'cli-table3';
import { chunk } from 'es-toolkit';
import stringWidth from 'string-width';
import { plainText } from './terminal.js';

/** The library's layout takes time quadratic in the rows, so it draws this many at a time. */
const ROWS_AT_ONCE = 50;

/** The lines of a table. Its parts share the widths of the columns, so they join into one. */
export function tableLines(head: readonly string[], rows: readonly (readonly unknown[])[]): string[] {
  const texts = rows.map((row) => row.map((cell) => plainText(cell ?? '')));
  // A cell has a space on each side.
  const colWidths = head.map(
    (title, at) => 2 + texts.reduce((widest, row) => Math.max(widest, stringWidth(row[at] ?? '')), stringWidth(title)),
  );
  function draw(part: string[][], titles: readonly string[] = []): string[] {
    const table = new Table({ head: [...titles], colWidths, style: { head: [], border: [], compact: true } });
    table.push(...part);
    return table.toString().split('\n');
  }
  const [first = [], ...later] = chunk(texts, ROWS_AT_ONCE);
  const frame = draw(first, head);
  return [...frame.slice(0, -1), ...later.flatMap((part) => draw(part).slice(1, -1)), ...frame.slice(-1)];
}

export function printTable(head: readonly string[], rows: readonly (readonly unknown[])[]): void {
  process.stdout.write(`${tableLines(head, rows).join('\n')}\n`);
}
