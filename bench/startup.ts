import { execFileSync } from 'node:child_process';
import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { writeDemoArchive } from '../cli/synthetic/demo-world.js';
import { printTable } from '../cli/table.js';
import { assetPath } from '../functions/platform/assets.js';

const RUNS = 7;

function seconds(args: readonly string[]): number {
  const started = performance.now();
  execFileSync(process.execPath, args, {
    stdio: 'ignore',
    env: { ...process.env, CLICKHOUSE_URL: '', CONFIG_FILE: '' },
  });
  return (performance.now() - started) / 1000;
}

function row(label: string, args: readonly string[]): string[] {
  const times = Array.from({ length: RUNS }, () => seconds(args)).sort((a, b) => a - b);
  return [label, ...[times[(RUNS - 1) / 2], times.at(-1)].map((time = 0) => time.toFixed(2))];
}

/** How long the command takes when it has nothing to do, beside Node alone. */
export async function run(): Promise<void> {
  const folder = mkdtempSync(join(tmpdir(), 'oonipipe-bench-'));
  try {
    const { keys } = await writeDemoArchive(join(folder, 'archive'));
    const command = [assetPath('dist', 'cli', 'main.js'), '--data', join(folder, 'data')];
    const again = [...command, 'run', join(folder, 'archive')];
    seconds(again);
    printTable(
      ['Wall seconds', 'Median', 'Slowest'],
      [
        row('Baseline: Node alone', ['-e', '']),
        row('--help', [...command, '--help']),
        row("sql 'SELECT 1'", [...command, 'sql', 'SELECT 1']),
        row(`run, with all ${keys.length} objects done`, again),
      ],
    );
  } finally {
    rmSync(folder, { recursive: true, force: true });
  }
}
