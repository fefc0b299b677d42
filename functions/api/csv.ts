import { stringify } from 'csv-stringify/sync';
import { isPlainObject } from 'es-toolkit';
import { inert } from '../platform/spreadsheet.js';

/** The fields of an inner object become columns like `loni.dns_ok`. */
function flattened(row: object, prefix = ''): [string, unknown][] {
  return Object.entries(row).flatMap(([name, value]) =>
    isPlainObject(value) ? flattened(value, `${prefix}${name}.`) : [[prefix + name, value]],
  );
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
