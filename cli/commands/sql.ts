import { text } from 'node:stream/consumers';
import { pipeline } from 'node:stream/promises';
import type { Command } from 'commander';
import type { Config } from '../../functions/platform/config-schema.js';
import { UnfitDatabase } from '../../functions/platform/database/fitness.js';
import { openDatabase } from '../../functions/platform/database/open.js';
import { UsageError } from '../../functions/platform/errors.js';
import { guardCsv } from '../guard-csv.js';
import { withNullIds } from '../missing-ids.js';
import { configOf, withDatabase } from '../open.js';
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

async function run(
  config: Config,
  statement: string,
  { format, exact }: { format: string; exact?: boolean },
): Promise<void> {
  const db = await openDatabase(config.clickhouse, SETTINGS);
  try {
    const output = await db.raw(await withNullIds(db, statement), format);
    await write(isCsv(statement, format) && !exact ? guardCsv(output) : output);
  } finally {
    await db.close();
  }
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
      const config = configOf(command);
      await withDatabase(config, () => run(config, statement, { ...flags, format })).catch((error: Error) => {
        // A database that we refuse to migrate can still be queried.
        if (!(error.cause instanceof UnfitDatabase || error instanceof UnfitDatabase)) throw error;
        return run(config, statement, { ...flags, format });
      });
    });
}
