import { Command } from 'commander';
import { vi } from 'vitest';
import type { Services } from '../../functions/platform/services.js';

/** The program, with only the command of this name. */
export async function programWith(name: string) {
  const program = new Command('oonipipe').option('--data <dir>').exitOverride();
  (await import(`../../cli/commands/${name}.ts`)).define(program.command(name));
  return program;
}

/**
 * Runs a command in this process, on a test's database, which saves the second that a new process takes. It throws
 * if the command does. Use `cli` for errors, exit statuses and standard input.
 */
export async function command({ config: { clickhouse } }: Services, args: string[], env: NodeJS.ProcessEnv = {}) {
  const program = await programWith(args[0]!);
  const own = { CONFIG_FILE: '', CLICKHOUSE_DATA: clickhouse.data, CLICKHOUSE_DATABASE: clickhouse.database, ...env };
  const before = Object.keys(own).map((name) => [name, process.env[name]] as const);
  for (const [name, value] of Object.entries(own)) vi.stubEnv(name, value);
  const output = { stdout: '', stderr: '' };
  const spies = (['stdout', 'stderr'] as const).map((stream) =>
    vi.spyOn(process[stream], 'write').mockImplementation((text) => Boolean((output[stream] += text))),
  );
  try {
    await program.parseAsync(args, { from: 'user' });
    if (process.exitCode) throw new Error(`${args.join(' ')} ended with status ${process.exitCode}: ${output.stderr}`);
    return output;
  } finally {
    process.exitCode = undefined;
    for (const spy of spies) spy.mockRestore();
    for (const [name, value] of before) vi.stubEnv(name, value);
  }
}
