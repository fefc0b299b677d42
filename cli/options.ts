import { InvalidArgumentError, Option } from 'commander';
import { UsageError } from '../functions/platform/errors.js';
import { parseTime, type Seconds } from '../functions/platform/time.js';

export type Format = 'text' | 'json';

export function formatOption(): Option {
  return new Option('--format <format>', 'how to print').choices(['text', 'json']).default('text');
}

/** An option whose value is read as Unix seconds. */
export function timeOption(flags: string, description: string): Option {
  return new Option(flags, description).argParser(parseTime);
}

/** An option that may be repeated or hold several values between commas. */
export function listOption(flags: string, description: string): Option {
  return new Option(flags, description).argParser((value: string, earlier: string[] = []) => [
    ...earlier,
    ...value.split(','),
  ]);
}

export function wholeNumber(least: number, most: number): (text: string) => number {
  return (text) => {
    if (/^\d+$/.test(text) && Number(text) >= least && Number(text) <= most) return Number(text);
    throw new InvalidArgumentError(`It must be a whole number from ${least} to ${most}.`);
  };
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
