import { readdirSync, readFileSync } from 'node:fs';
import { text } from 'node:stream/consumers';
import { setImmediate } from 'node:timers/promises';
import fc from 'fast-check';
import { describe, expect, it, vi } from 'vitest';
import { guardCsv } from '../../cli/guard-csv.js';
import { rawMeasurement } from '../../cli/synthetic/measurement.js';
import { tinyVisits } from '../../cli/synthetic/demo-world.js';
import { plainText } from '../../cli/terminal.js';
import { toCsv } from '../../functions/api/csv.js';
import { inert } from '../../functions/platform/spreadsheet.js';
import { cli } from '../support/cli.js';
import { programWith } from '../support/command.js';
import { listen } from '../support/http.js';
import { folderWith } from '../support/reference.js';
import { scratchFolder } from '../support/services.js';

describe('a wrong call exits with 2 and names the cause', () => {
  const data = scratchFolder();
  it.each([
    [['frobnicate'], /unknown command/],
    [['run'], /either files and folders, or --archive/],
    [['run', '--archive'], /needs --from and --to/],
    [['run', '.', '--from', '01/02/2026'], /"01\/02\/2026" is not a time/],
    [['run', '.', '--from', '2026-01-02', '--to', '2026-01-01'], /--from must be before --to/],
    [['run', '.', '--cc', 'IT,Italy'], /--cc cannot be "Italy": a country is two letters/],
    [['backfill', '--tiers', '1,7'], /--tiers cannot be "7"/],
    [['alerts', 'puase'], /no subcommand "puase". It has: pause, resume/],
    [['reference', 'update', '--fingerprints', 'README.md'], /README.md is a file/],
    [['run', 'no/such/folder'], /no\/such\/folder/],
    [['backfill', '--from', '2026-01-01'], /needs --from and --to/],
    [['reference', 'update', '--fingerprints', 'nowhere'], /no folder nowhere/],
    [['backup'], /Name a folder/],
  ])('%j', async (args, message) => {
    expect(await cli([...args, '--data', data])).toMatchObject({
      status: 2,
      stdout: '',
      stderr: expect.stringMatching(message),
    });
  });
});

it('documents every command and flag that it has', async () => {
  const manual = readFileSync('docs/cli.md', 'utf8');
  const { stdout } = await cli(['--help']);
  const commands = [...stdout.split('Commands:')[1]!.matchAll(/^ {2}(\w+)/gm)]
    .map(([, name]) => name!)
    .filter((name) => name !== 'help');
  expect(commands.length).toBeGreaterThan(15);
  const flagsIn = (help: string) => Array.from(help.matchAll(/(?<=^ {2})--[\w-]+/gm), ([flag]) => flag);
  for (const flag of flagsIn(stdout)) expect(manual).toContain(flag);
  for (const command of commands) {
    expect(manual).toContain(`oonipipe ${command}`);
    const help = (await programWith(command)).commands[0]!.helpInformation();
    for (const flag of flagsIn(help)) expect(manual, command).toContain(flag);
  }
});

it('reports a bad line with its file, line and cause, keeps the rest, and exits with 0', async () => {
  const [first, second] = tinyVisits().map((visit) => JSON.stringify(rawMeasurement(visit)));
  const folder = folderWith({ 'odd \u001b[31m.jsonl': `${first}\n{"cut off\n${second}\n` });
  // As in a shell's `while read` loop. The engine must not take it for rows.
  const input = 'the next folder\n';
  const { status, stdout, stderr } = await cli(['run', folder, '--data', scratchFolder()], { input });
  expect(status).toBe(0);
  expect(stdout).toContain('3 measurements: 2 ingested, 0 unsupported, 0 filtered out, 1 rejected');
  expect(stderr).toMatch(/odd \\u001b\[31m\.jsonl line 2: \w+/);
  expect(stderr).toContain('Created a new database');
  expect(stderr).toContain('No fingerprints are loaded');
});

it('says which server it cannot reach, without its password', async () => {
  const server = await listen(() => undefined);
  await server.close();
  const { status, stderr } = await cli(['status'], {
    env: { CLICKHOUSE_URL: server.url.replace('//', '//me:hunter2@') },
  });
  expect([status, stderr]).toEqual([1, expect.stringMatching(/^(?!.*hunter2).*CLICKHOUSE_URL.*ECONNREFUSED/)]);
});

it('refuses --data beside a server, and sends the server nothing', async () => {
  const asked = vi.fn();
  const server = await listen(asked);
  const { status, stderr } = await cli(['run', scratchFolder(), '--data', scratchFolder()], {
    env: { CLICKHOUSE_URL: server.url },
  });
  await server.close();
  expect([status, stderr]).toEqual([2, expect.stringMatching(/--data.*CLICKHOUSE_URL/)]);
  expect(asked).not.toHaveBeenCalled();
});

it('writes no escape sequence into a CSV', () => {
  expect(toCsv([{ target: 'a\x1b]0;x\x07\x9b\u202e.example', list: ['\x9b'], note: 'two\nlines' }])).toBe(
    'target,list,note\na\\u001b]0;x\\u0007\\u009b\\u202e.example,"[""\\u009b""]","two\nlines"\n',
  );
});

it('leaves few dead parts behind, however short its runs', async () => {
  const data = scratchFolder();
  const ask = async (statement: string) => (await cli(['sql', statement, '--data', data])).stdout.trim();
  await ask(
    'INSERT INTO ledger_schedule SELECT number * 3600 FROM numbers(40) SETTINGS max_block_size = 1, min_insert_block_size_rows = 1',
  );
  await ask('OPTIMIZE TABLE ledger_schedule FINAL');
  expect(
    readdirSync(await ask("SELECT data_paths[1] FROM system.tables WHERE name = 'ledger_schedule'")).length,
  ).toBeLessThan(12);
  expect(await ask('SELECT count() FROM ledger_schedule')).toBe('40');
});

it('guards CSV alike wherever its chunks end', async () => {
  const quoted = (cells: string[]) => `${cells.map((cell) => `"${cell.replaceAll('"', '""')}",-1`).join('\n')}\n`;
  const cell = fc.string({ unit: fc.constantFrom(...'="\n;,＝a ') });
  const stderr = vi.spyOn(process.stderr, 'write').mockReturnValue(true);
  await fc.assert(
    fc.asyncProperty(fc.array(cell), fc.integer({ min: 1, max: 9 }), async (cells, size) => {
      const bytes = Buffer.from(quoted(cells));
      async function* chunks() {
        for (let at = 0; at < bytes.length; at += size) yield await setImmediate(bytes.subarray(at, at + size));
      }
      expect(await text(guardCsv(chunks()))).toBe(quoted(cells.map(inert)));
    }),
    { seed: 1 },
  );
  stderr.mockRestore();
});

it('spells out characters that a terminal would obey', () => {
  expect(plainText('a\u001b[2J\u009b\u202eb é')).toBe('a\\u001b[2J\\u009b\\u202eb é');
});
