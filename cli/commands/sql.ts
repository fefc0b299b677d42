import { text } from 'node:stream/consumers';
import { pipeline } from 'node:stream/promises';
import type { Command } from 'commander';
import { openDatabase } from '../../functions/platform/database/open.js';
import { UsageError } from '../../functions/platform/errors.js';
import { withServices } from '../open.js';
import { print } from '../terminal.js';

/** Every table is read with FINAL, so that counts are exact, and times look as they do in ClickHouse's own client. */
const SETTINGS = { final: 1, date_time_output_format: 'simple' };

const FORMAT_NAMES: Readonly<Record<string, string>> = {
  csv: 'CSVWithNames',
  tsv: 'TSVWithNames',
  json: 'JSONEachRow',
};

export function define(command: Command): void {
  command
    .argument('<query>', 'the statement, or - to read it from standard input')
    .option('--format <format>', 'any ClickHouse format, such as JSONEachRow, CSVWithNames or Parquet')
    .action(async (query: string, { format }: { format?: string }) => {
      const statement = query === '-' ? await text(process.stdin) : query;
      if (statement.trim() === '') throw new UsageError('The statement is empty');
      const chosen = format ?? (process.stdout.isTTY ? 'PrettyCompactNoEscapes' : 'TabSeparated');
      await withServices(command, async ({ config }) => {
        const db = await openDatabase(config.clickhouse, SETTINGS);
        try {
          const output = await db.raw(statement, FORMAT_NAMES[chosen] ?? chosen);
          if (!process.stdout.isTTY) return await pipeline(output, process.stdout, { end: false });
          for (const line of (await text(output)).trimEnd().split('\n')) print(line.replaceAll('\t', '  '));
        } finally {
          await db.close();
        }
      });
    });
}
