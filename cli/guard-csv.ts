import { Readable } from 'node:stream';
import { inert } from '../functions/platform/spreadsheet.js';
import { counted, note } from './terminal.js';

/** ClickHouse quotes all text and no number, whatever the separator. A chunk may end inside a cell. */
const QUOTED_CELL = /"[^"]*(?:""[^"]*)*(?:"|$)/g;

/** ClickHouse's CSV, with an apostrophe before any cell that a spreadsheet would treat as a formula. */
export async function* guardCsv(chunks: AsyncIterable<Uint8Array>): AsyncGenerator<string> {
  let unfinished = '';
  let guarded = 0;
  for await (const chunk of Readable.from(chunks, { objectMode: false }).setEncoding('utf8')) {
    const text = unfinished + chunk;
    unfinished = '';
    yield text.replace(QUOTED_CELL, (cell, at: number) => {
      if (at + cell.length === text.length) {
        unfinished = cell;
        return '';
      }
      const value = cell.slice(1, -1).replaceAll('""', '"');
      const safe = inert(value);
      if (safe === value) return cell;
      guarded++;
      return `"${safe.replaceAll('"', '""')}"`;
    });
  }
  yield unfinished;
  if (guarded > 0)
    note(`Put an apostrophe in ${counted(guarded, 'cell')} that a spreadsheet might run; --exact does not.`);
}
