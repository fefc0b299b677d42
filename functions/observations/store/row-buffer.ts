import { sql } from '../../platform/assets.js';
import type { Database } from '../../platform/database/database.js';
import type { Observed } from '../observe.js';
import { type Column, ColumnEncoder } from './tab-separated.js';
import { TextBuffer } from './text-buffer.js';

export const OBSERVATION_TABLES = ['obs_web', 'obs_web_ctrl', 'obs_http_middlebox'] as const;
/** In the order of writing, so that a measurement is visible only after its observations. */
const TABLES = [...OBSERVATION_TABLES, 'measurements', 'measurement_uids', 'ledger_receipts'] as const;
const ONE_ROW = [{}];
/** Each would add about a sixth to the engine's work. Batches already run side by side, and FINAL removes duplicates. */
const SETTINGS = { input_format_parallel_parsing: 0, optimize_on_insert: 0 };

/** Where a measurement came from, for its row in `ledger_receipts`. */
export type Receipt = Record<'arrival_hour' | 'entry' | 'read_version', number> & { readonly read_id: string };

type TableColumn = Column & { readonly table: string };

/** A line starts with the columns that all the rows of a measurement share, which are encoded once. */
interface Table {
  readonly name: (typeof TABLES)[number];
  readonly shared: ColumnEncoder;
  readonly own: ColumnEncoder;
  readonly text: TextBuffer;
}

function addLines({ shared, own, text }: Table, sharedValues: object, rows: readonly object[]): void {
  if (rows.length === 0) return;
  const start = text.length;
  text.add(shared.encode(sharedValues) + (own.columns.length > 0 ? '\t' : ''));
  const end = text.length;
  for (let at = 0; at < rows.length; at++) {
    if (at > 0) text.repeat(start, end);
    text.add(`${own.encode(rows[at] ?? {})}\n`);
  }
}

/** The rows of many objects, as text, until there are enough for an insert. */
export class RowBuffer {
  readonly #db: Database;
  readonly #columns: readonly TableColumn[];
  #tables: readonly Table[] = [];

  private constructor(db: Database, columns: readonly TableColumn[]) {
    this.#db = db;
    this.#columns = columns;
  }

  static async open(db: Database): Promise<RowBuffer> {
    return new RowBuffer(db, await db.query(sql('observations/columns'), { tables: TABLES }));
  }

  get bytes(): number {
    return this.#tables.reduce((sum, { text }) => sum + text.length, 0);
  }

  add({ shared, web, control, middlebox }: Observed, receipt: Receipt): void {
    if (this.#tables.length === 0) this.#tables = TABLES.map((name) => this.#tableOf(name, shared));
    const rows = {
      obs_web: web,
      obs_web_ctrl: control,
      obs_http_middlebox: middlebox,
      measurements: ONE_ROW,
      measurement_uids: ONE_ROW,
      ledger_receipts: [{ ...receipt, n_web: web.length, n_control: control.length, n_middlebox: middlebox.length }],
    };
    for (const table of this.#tables) addLines(table, shared, rows[table.name]);
  }

  async write(): Promise<void> {
    for (const { name, shared, own, text } of this.#tables) {
      if (text.length === 0) continue;
      const columns = [...shared.columns, ...own.columns];
      await this.#db.insertText({
        table: name,
        format: 'TabSeparated',
        columns,
        body: text.take(),
        settings: SETTINGS,
      });
    }
  }

  #tableOf(name: Table['name'], shared: object): Table {
    const encoder = (isShared: boolean): ColumnEncoder =>
      new ColumnEncoder(this.#columns.filter((column) => column.table === name && column.name in shared === isShared));
    return { name, shared: encoder(true), own: encoder(false), text: new TextBuffer() };
  }
}
