import { parse } from 'csv-parse/sync';
import { messageOf } from '../platform/errors.js';
import { ReferenceRefused } from './revision.js';

const SEPARATORS = [',', ';', '\t', '|'];
/** Spreadsheets put titles and notes above the header. */
const LINES_ABOVE_HEADER = 20;

export interface CsvRecord {
  readonly line: number;
  readonly fields: Readonly<Record<string, string>>;
}

function columnName(cell: string): string {
  return cell
    .replaceAll('"', '')
    .trim()
    .toLowerCase()
    .replace(/[\s-]+/g, '_');
}

export function decode(file: string, bytes: Uint8Array): string {
  try {
    return new TextDecoder('utf-8', { fatal: true }).decode(bytes);
  } catch (error) {
    throw new ReferenceRefused(`${file} is not UTF-8. Save it as UTF-8`, { cause: error });
  }
}

function findHeader(
  text: string,
  required: readonly string[],
): { offset: number; line: number; delimiters: string[] } | undefined {
  let line = 0;
  for (const { 0: content, index: offset } of text.matchAll(/[^\r\n]*(?:\r\n|\r|\n|$)/g)) {
    if (++line > LINES_ABOVE_HEADER) break;
    const delimiter = SEPARATORS.find((separator) => {
      const names = content.split(separator).map(columnName);
      return required.every((name) => names.includes(name));
    });
    // A space after each separator of the header belongs to the separator, and not to a pattern.
    if (delimiter)
      return {
        offset,
        line,
        delimiters: content.includes(`${delimiter} `) ? [`${delimiter} `, delimiter] : [delimiter],
      };
  }
  return undefined;
}

/**
 * The records below the first line that names the required columns, whatever its separator and letter case.
 * A file with no such line is refused, unless there are `assumed` columns.
 */
export function readCsv(
  file: string,
  bytes: Uint8Array,
  required: readonly string[],
  assumed?: readonly string[],
): CsvRecord[] {
  const text = decode(file, bytes);
  const found = findHeader(text, required);
  if (!found && !assumed)
    throw new ReferenceRefused(`${file} has no header line with the columns ${required.join(', ')}`);
  // The first cell is a name, which holds no separator.
  const header = found ?? { offset: 0, line: 1, delimiters: [/[,;\t|]/.exec(text.trim())?.[0] ?? ','] };
  const rows: { line: number; cells: string[] }[] = [];
  try {
    // Blank lines stand in for those above the header, so that errors count lines as the file does.
    parse('\n'.repeat(header.line - 1) + text.slice(header.offset), {
      delimiter: header.delimiters,
      record_delimiter: ['\r\n', '\n', '\r'],
      relax_column_count: true,
      relax_quotes: true,
      on_record: (cells: string[], { lines }) => {
        if (cells.some((cell) => cell.trim() !== '')) rows.push({ line: lines, cells });
        return null;
      },
    });
  } catch (error) {
    throw new ReferenceRefused(`${file}: ${messageOf(error)}`, { cause: error });
  }
  const names = (found ? rows.shift()?.cells.map(columnName) : assumed) ?? [];
  return rows
    .filter(({ cells }) => cells.map(columnName).join() !== names.join())
    .map(({ line, cells }) => ({ line, fields: Object.fromEntries(names.map((name, at) => [name, cells[at] ?? ''])) }));
}
