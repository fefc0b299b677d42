import Table from 'cli-table3';
import { plainText } from './terminal.js';

export function printTable(head: readonly string[], rows: readonly (readonly unknown[])[]): void {
  const table = new Table({ head: [...head], style: { head: [], border: [], compact: true } });
  table.push(...rows.map((row) => row.map((cell) => plainText(cell ?? ''))));
  process.stdout.write(`${table.toString()}\n`);
}
