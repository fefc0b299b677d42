import { LIMITS } from '../limits.js';

export interface Column {
  readonly name: string;
  readonly type: string;
}

/** Gives undefined for a value that the column cannot hold. */
type Encode = (value: unknown) => string | undefined;

interface Cell {
  readonly place: number;
  readonly encode: Encode;
  /** Most values repeat the row before, so the last one is kept with its text. */
  value: unknown;
  text: string | undefined;
}

const SPECIAL = /[\\\t\n\r\0']/;
const EVERY_SPECIAL = new RegExp(SPECIAL, 'g');
const ESCAPES: Readonly<Record<string, string>> = { '\t': '\\t', '\n': '\\n', '\r': '\\r', '\0': '\\0' };
/** DateTime64 holds the years 1900 to 2299. Certificates are valid for longer, and are clamped. */
const [FIRST_MS, LAST_MS] = [Date.UTC(1900, 0, 1), Date.UTC(2299, 11, 31)];

function encodeText(value: unknown): string {
  const whole = typeof value === 'string' ? value : String(value);
  const cut = whole.length > LIMITS.storedCharacters ? whole.slice(0, LIMITS.storedCharacters) : whole;
  return SPECIAL.test(cut) ? cut.replace(EVERY_SPECIAL, (special) => ESCAPES[special] ?? `\\${special}`) : cut;
}

function encodeList(value: unknown): string | undefined {
  if (!Array.isArray(value) || value.length === 0) return undefined;
  return `['${value.slice(0, LIMITS.storedItems).map(encodeText).join("','")}']`;
}

/** The tables of one measurement ask for the same few times in turn. */
const recentTimes = new Map<number, string>();

function timeEncoder(length: number): Encode {
  return (value) => {
    if (typeof value !== 'number' || Number.isNaN(value)) return undefined;
    let written = recentTimes.get(value);
    if (written === undefined) {
      if (recentTimes.size >= 1024) recentTimes.clear();
      written = new Date(Math.min(LAST_MS, Math.max(FIRST_MS, Math.round(value * 1000)))).toISOString();
      recentTimes.set(value, written);
    }
    return written.slice(0, length);
  };
}

function integerEncoder(isSigned: boolean, bits: number): Encode {
  const end = Math.min(2 ** (isSigned ? bits - 1 : bits), Number.MAX_SAFE_INTEGER);
  const first = isSigned ? -end : 0;
  return (value) =>
    typeof value === 'number' && Number.isInteger(value) && value >= first && value < end ? `${value}` : undefined;
}

function encoderOf(type: string): Encode {
  if (type.startsWith('Array')) return encodeList;
  if (type.includes('DateTime')) return timeEncoder(type.includes('DateTime64') ? 23 : 19);
  if (type.includes('Float')) return (value) => (Number.isFinite(value) ? `${value}` : undefined);
  const [, unsigned, bits] = /\b(U?)Int(8|16|32|64)\b/.exec(type) ?? [];
  return bits ? integerEncoder(!unsigned, Number(bits)) : encodeText;
}

function defaultOf(type: string): string {
  if (type.startsWith('Array')) return '[]';
  if (type.includes('Nullable')) return '\\N';
  return type.includes('String') ? '' : '0';
}

/**
 * Writes some columns of a table as TabSeparated text. It goes by the columns' own types, so a value that does not fit becomes
 * null or zero and cannot fail the insert.
 */
export class ColumnEncoder {
  readonly columns: readonly string[];
  readonly #cells: ReadonlyMap<string, Cell>;
  readonly #defaults: readonly string[];

  constructor(columns: readonly Column[]) {
    this.columns = columns.map(({ name }) => name);
    this.#cells = new Map(
      columns.map(({ name, type }, place) => [
        name,
        { place, encode: encoderOf(type), value: undefined, text: undefined },
      ]),
    );
    this.#defaults = columns.map(({ type }) => defaultOf(type));
  }

  /** Keys that are not among the columns are ignored. */
  encode(values: object): string {
    const cells = this.#defaults.slice();
    for (const name in values) {
      const value: unknown = values[name as keyof object];
      const cell = value === null || value === undefined ? undefined : this.#cells.get(name);
      if (!cell) continue;
      if (value !== cell.value) {
        cell.value = value;
        cell.text = cell.encode(value);
      }
      if (cell.text !== undefined) cells[cell.place] = cell.text;
    }
    return cells.join('\t');
  }
}
