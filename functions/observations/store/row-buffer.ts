import { sql } from '../../platform/assets.js';
import type { Database } from '../../platform/database/database.js';
import type { Observed } from '../observe.js';
import { type Column, TableEncoder } from './tab-separated.js';

export const OBSERVATION_TABLES = ['obs_web', 'obs_web_ctrl', 'obs_http_middlebox'] as const;
/** In the order of writing: a measurement that can be found has its observations. */
const TABLES = [...OBSERVATION_TABLES, 'measurements', 'measurement_uids'] as const;
type Table = (typeof TABLES)[number];

/** The rows of many objects, as text, until there are enough for an insert. */
export class RowBuffer {
  readonly #db: Database;
  readonly #tables: readonly { table: Table; encoder: TableEncoder; lines: string[] }[];
  #characters = 0;

  private constructor(db: Database, columns: readonly (Column & { table: string })[]) {
    this.#db = db;
    this.#tables = TABLES.map((table) => ({
      table,
      encoder: new TableEncoder(columns.filter((column) => column.table === table)),
      lines: [],
    }));
  }

  static async open(db: Database): Promise<RowBuffer> {
    return new RowBuffer(db, await db.query(sql('observations/columns'), { tables: TABLES }));
  }

  get characters(): number {
    return this.#characters;
  }

  add({ shared, web, control, middlebox }: Observed): void {
    const rows = {
      obs_web: web,
      obs_web_ctrl: control,
      obs_http_middlebox: middlebox,
      measurements: [{}],
      measurement_uids: [{}],
    };
    for (const { table, encoder, lines } of this.#tables) {
      for (const line of encoder.lines(shared, rows[table])) {
        lines.push(line);
        this.#characters += line.length;
      }
    }
  }

  async write(): Promise<void> {
    for (const { table, encoder, lines } of this.#tables) {
      if (lines.length === 0) continue;
      const body = `${lines.splice(0).join('\n')}\n`;
      await this.#db.insertText({ table, format: 'TabSeparated', columns: encoder.columns, body });
    }
    this.#characters = 0;
  }
}
