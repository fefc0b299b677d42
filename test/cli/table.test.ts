import Table from 'cli-table3';
import { expect, it } from 'vitest';
import { tableLines } from '../../cli/table.js';

it.each([0, 1, 50, 51, 130])('draws %i rows as the library would in one piece', (count) => {
  const head = ['Site', 'Title', 'Blocks'];
  // The widest cells come last, and take two columns of the terminal for each character.
  const rows = Array.from({ length: count }, (_, at) => [`site${at}.example`, '禁'.repeat(at >> 3), String(at)]);
  const whole = new Table({ head, style: { head: [], border: [], compact: true } });
  whole.push(...rows);
  expect(tableLines(head, rows).join('\n')).toBe(whole.toString());
});
