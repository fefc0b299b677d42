import { TupleParam } from '@clickhouse/client';
import type { Params } from './database.js';

/** The server's default is 256 kB. This holds a million hostnames. */
export const MAX_STATEMENT_BYTES = 64 * 1024 * 1024;

const PLACEHOLDER = /\{(\w+):([^{}]+)\}/g;
const ESCAPES: Readonly<Record<string, string>> = { '\n': '\\n', '\r': '\\r', '\0': '\\0' };

export interface Bound {
  readonly query: string;
  readonly query_params: Record<string, unknown>;
}

function literalOf(value: unknown): string {
  if (Array.isArray(value)) return `[${value.map(literalOf).join(',')}]`;
  if (value instanceof TupleParam) return `(${value.values.map(literalOf).join(',')})`;
  if (typeof value === 'string') return `'${value.replace(/[\\'\n\r\0]/g, (mark) => ESCAPES[mark] ?? `\\${mark}`)}'`;
  if (value === null || value === undefined) return 'NULL';
  if (['number', 'bigint', 'boolean'].includes(typeof value)) return String(value);
  throw new TypeError('A parameter is text, a number, a boolean, null or a list or tuple of those');
}

/**
 * Makes a statement and its parameters fit a request. The smallest stay parameters, and those that would pass
 * `budgetBytes` become literals in the body. Those that the statement does not name are left out.
 */
export function bind(statement: string, params: Params, budgetBytes: number): Bound {
  const named = new Set(Array.from(statement.matchAll(PLACEHOLDER), ([, name]) => name));
  const bySize = Object.entries(params)
    .filter(([name]) => named.has(name))
    .map(([name, value]) => ({ name, value, literal: literalOf(value) }))
    .sort((one, other) => one.literal.length - other.literal.length);
  const query_params: Record<string, unknown> = {};
  const literals = new Map<string, string>();
  let room = budgetBytes;
  for (const { name, value, literal } of bySize) {
    // At worst each byte is escaped twice over: once for ClickHouse, once for the URL.
    room -= `&param_${name}=`.length + 3 * Buffer.byteLength(literal.replaceAll('\t', '\\t'));
    if (room >= 0) query_params[name] = value;
    // ClickHouse parses a long list several times faster from one string, as it would from a parameter.
    else literals.set(name, Array.isArray(value) ? literalOf(literal) : literal);
  }
  const query = statement.replace(PLACEHOLDER, (placeholder, name: string, type: string) => {
    if (literals.has(name)) return `CAST(${literals.get(name)} AS ${type})`;
    // ClickHouse reads a DateTime parameter as text, and refuses a number of few digits, such as zero.
    return type === 'DateTime' && typeof params[name] === 'number' ? `toDateTime({${name}:UInt32})` : placeholder;
  });
  return { query, query_params };
}
