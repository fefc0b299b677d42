import { text } from 'node:stream/consumers';
import { pipeline } from 'node:stream/promises';
import type { Command } from 'commander';
import { openDatabase } from '../../functions/platform/database/open.js';
import { UsageError } from '../../functions/platform/errors.js';
import { guardCsv } from '../guard-csv.js';
import { withServices } from '../open.js';
import { print } from '../terminal.js';

/** Every table is read with FINAL, so that counts are exact, and times look as they do in ClickHouse's own client. */
const SETTINGS = { final: 1, date_time_output_format: 'simple' };

const FORMAT_NAMES: Readonly<Record<string, string>> = {
  csv: 'CSVWithNames',
  tsv: 'TSVWithNames',
  json: 'JSONEachRow',
};

/** A statement's own FORMAT clause wins over the flag. */
function isCsv(statement: string, format: string): boolean {
  const clause = /\bFORMAT\s+(?!ASC|DESC)(\w+)[\s;]*(?:$|SETTINGS\b|--|#|\/\*)/i.exec(statement)?.[1];
  return /^CSV/i.test(clause ?? format);
}

async function write(output: AsyncIterable<Uint8Array | string>): Promise<void> {
  if (!process.stdout.isTTY) return pipeline(output, process.stdout, { end: false });
  for (const line of (await text(output)).trimEnd().split('\n')) print(line.replaceAll('\t', '  '));
}

export function define(command: Command): void {
  command
    .argument('<query>', 'the statement, or - to read it from standard input')
    .option('--format <format>', 'any ClickHouse format, such as JSONEachRow, CSVWithNames or Parquet')
    .option('--exact', 'in CSV, put no apostrophe before text that a spreadsheet would run as a formula')
    .action(async (query: string, flags: { format?: string; exact?: boolean }) => {
      const statement = query === '-' ? await text(process.stdin) : query;
      if (statement.trim() === '') throw new UsageError('The statement is empty');
      const chosen = flags.format ?? (process.stdout.isTTY ? 'PrettyCompactNoEscapes' : 'TabSeparated');
      const format = FORMAT_NAMES[chosen] ?? chosen;
      await withServices(command, async ({ config }) => {
        const db = await openDatabase(config.clickhouse, SETTINGS);
        try {
          const output = await db.raw(statement, format);
          await write(isCsv(statement, format) && !flags.exact ? guardCsv(output) : output);
        } finally {
          await db.close();
        }
      });
    });
}
