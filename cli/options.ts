import { type Command, InvalidArgumentError, Option } from 'commander';
import type { z } from 'zod';
import { UsageError } from '../functions/platform/errors.js';
import { parseTime, type Seconds } from '../functions/platform/time.js';

export type Format = 'text' | 'json';

/** An option that takes one of a few words, in any letter case. */
export function choiceOption(flags: string, description: string, choices: readonly string[]): Option {
  const option = new Option(flags, description).choices(choices);
  const choose = option.parseArg?.bind(option);
  return option.argParser((value: string, earlier: unknown) => choose?.(value.toLowerCase(), earlier));
}

export function formatOption({ csv = false, help = 'how to print' } = {}): Option {
  return choiceOption('--format <format>', help, ['text', 'json', ...(csv ? ['csv'] : [])]).default('text');
}

/** An option whose value is read as Unix seconds. */
export function timeOption(flags: string, description: string): Option {
  return new Option(flags, description).argParser(parseTime);
}

/** An option that may be repeated or hold several values between commas. */
export function listOption(flags: string, description: string, itemSchema: z.ZodType): Option {
  const option = new Option(flags, description);
  function parseItem(item: string): unknown {
    const { data, error } = itemSchema.safeParse(item);
    if (error) throw new UsageError(`${option.long} cannot be "${item}": ${error.issues[0]?.message}`);
    return data;
  }
  return option.argParser((value: string, earlier: unknown[] = []) => [...earlier, ...value.split(',').map(parseItem)]);
}

export function wholeNumber(least: number, most: number): (text: string) => number {
  return (text) => {
    if (/^\d+$/.test(text) && Number(text) >= least && Number(text) <= most) return Number(text);
    throw new InvalidArgumentError(`It must be a whole number from ${least} to ${most}.`);
  };
}

export function limitOption(description: string): Option {
  return new Option('--limit <count>', description).argParser(wholeNumber(0, 2 ** 32 - 1));
}

/** For a mistyped subcommand, Commander would only say that there are too many arguments. */
export function refuseUnknownSubcommand(command: Command): Command {
  return command.allowExcessArguments().hook('preAction', (_, called) => {
    const [word] = command.args;
    if (called !== command || word === undefined) return;
    const known = command.commands.map((each) => each.name()).join(', ');
    throw new UsageError(`${command.name()} has no subcommand "${word}". It has: ${known}`);
  });
}

export interface RangeFlags {
  readonly from?: Seconds;
  readonly to?: Seconds;
}

export function checkRange({ from, to }: RangeFlags): void {
  if (from !== undefined && to !== undefined && from >= to) {
    throw new UsageError('--from must be before --to, which is the first moment left out');
  }
}
