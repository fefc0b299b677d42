import { stringify } from 'csv-stringify/sync';

function isRecord(value: unknown): value is object {
  return typeof value === 'object' && value !== null && !Array.isArray(value);
}

/** The fields of an inner object become columns like `loni.dns_ok`. */
function flattened(row: object, prefix = ''): [string, unknown][] {
  return Object.entries(row).flatMap(([name, value]) =>
    isRecord(value) ? flattened(value, `${prefix}${name}.`) : [[prefix + name, value]],
  );
}

/**
 * A spreadsheet runs a cell that starts like a formula, also after blanks, and also after a semicolon, tab or line break
 * where it splits on those and ignores our quotes. An apostrophe makes each text.
 */
function inert(text: string): string {
  return text.replace(/(^|[;\t\r\n])(?=[ "]{0,64}[=+\-@＝＋－＠])|^(?=\s)/g, "$1'");
}

export function toCsv(rows: readonly object[], citation?: string): string {
  const records = rows.map((row) => Object.fromEntries(flattened(row)));
  const columns = [...new Set(records.flatMap(Object.keys))];
  const cast = { string: inert, boolean: String, object: (value: object) => inert(JSON.stringify(value)) };
  return (
    (citation ? stringify([[`# ${citation}`]], { cast }) : '') +
    stringify(records, { header: columns.length > 0, columns, cast })
  );
}
