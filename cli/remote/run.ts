import { readFileSync } from 'node:fs';
import { text } from 'node:stream/consumers';
import { gunzipSync } from 'node:zlib';
import type { Command } from 'commander';
import { MAX_MESSAGE_BYTES, replySchema, type Request } from '../../functions/operate/messages.js';
import type { Config } from '../../functions/platform/config-schema.js';
import { messageOf, UsageError } from '../../functions/platform/errors.js';
import { toIso } from '../../functions/platform/time.js';
import type { WindowSummary } from '../../functions/scheduling/close-window.js';
import { checkRange, type Format, type RangeFlags } from '../options.js';
import { counted, note, print, printJson } from '../terminal.js';
import { runOnStack } from './executions.js';

interface Flags extends RangeFlags {
  readonly dryRun?: boolean;
  readonly alerts?: boolean;
  readonly format?: Format;
}

const FOLDER_OR_URL = ['dir|url', 'location'];

function readBase64(path: string): string {
  try {
    return readFileSync(path, 'base64');
  } catch (error) {
    throw new UsageError(`Cannot read ${path}: ${messageOf(error)}`);
  }
}

/** Each value that the command was given, with the placeholder that its help shows for it, like `file` or `dir|url`. */
function valuesOf(called: Command): { name: string; flag?: string; placeholder: string; value: unknown }[] {
  return [
    ...called.options.map((option) => ({
      name: option.name(),
      flag: option.long,
      placeholder: /<(.*)>$/.exec(option.flags)?.[1] ?? '',
      value: called.getOptionValue(option.attributeName()) as unknown,
    })),
    ...called.args.map((value, at) => ({
      name: `argument-${at + 1}`,
      // The last may take many values.
      placeholder: (called.registeredArguments[at] ?? called.registeredArguments.at(-1))?.name() ?? '',
      value,
    })),
  ];
}

/** The arguments of this process, with the contents of the files and standard input that they refer to. */
async function requestOf(called: Command): Promise<Request> {
  const words = process.argv.slice(2).filter((word) => word !== '--remote');
  const files: Record<string, string> = {};
  for (const { name, flag, placeholder, value } of valuesOf(called)) {
    if (typeof value !== 'string' || value === '-') continue;
    if (FOLDER_OR_URL.includes(placeholder) && !value.includes('://'))
      throw new UsageError(`The stack cannot read ${value}, which is on this machine. Give a URL`);
    if (placeholder !== 'file') continue;
    files[name] = readBase64(value);
    // Of an option that is given twice, the last counts.
    if (flag) words.push(`${flag}=${name}`);
    else words[words.lastIndexOf(value)] = name;
  }
  // The stack's function does not know the local user's name.
  if (called.getOptionValueSource('author') === 'default') words.push(`--author=${called.getOptionValue('author')}`);
  return { words, files, input: called.args.includes('-') ? await text(process.stdin) : '' };
}

/** Has the stack's function run a command, prints what that printed, and returns its exit status. */
async function operate(aws: Config['aws'], request: Request): Promise<number> {
  if (Buffer.byteLength(JSON.stringify(request)) > MAX_MESSAGE_BYTES)
    throw new UsageError(`With its files, a command for the stack may have ${MAX_MESSAGE_BYTES / 1000} kB at most`);
  const { status, stdout, stderr } = replySchema.parse(await runOnStack(aws, 'operate', request));
  const output = gunzipSync(Buffer.from(stdout, 'base64'));
  const linesOf = (all: string): string[] => (all ? all.replace(/\n$/, '').replaceAll('\t', '  ').split('\n') : []);
  // The remote command wrote to a pipe, so it has not escaped untrusted text for a terminal.
  if (process.stdout.isTTY) for (const line of linesOf(output.toString())) print(line);
  else process.stdout.write(output);
  for (const line of linesOf(stderr)) note(line);
  return status;
}

/** The input of `window` that does a command's work, if that may outlast a function or needs the stack's one writer. */
function windowFor(name: string, called: Command): object | undefined {
  const { from, to, dryRun, alerts } = called.opts<Flags>();
  checkRange({ from, to });
  const [first, end] = [from, to].map((time) => (time === undefined ? undefined : toIso(time)));
  const days = { detect_from: first, detect_to: end };
  if (name === 'rescore' && !dryRun)
    return { ...days, score_from: first, score_to: end, tiers: [2, 3, 4, 5], alerts: false };
  if (name === 'detect' && !dryRun) return { ...days, tiers: [3, 4, 5], alerts };
  return name === 'alerts' && called.name() === 'send' ? { tiers: [3, 4, 5], effort: 'bounded' } : undefined;
}

function printWindow({ tier2, detect, fold, gate, deliver }: WindowSummary): void {
  print(`${counted(tier2.score.done, 'hour')} scored, ${counted(detect.done, 'day')} examined`);
  print(`${counted(fold.events, 'event')}, ${fold.changed} new or changed`);
  if (gate.paused) print('Alerts are paused');
  else if (deliver.rounds > 0) print(`${counted(deliver.done, 'alert')} sent`);
}

export async function runRemotely(aws: Config['aws'], name: string, called: Command): Promise<void> {
  note(`Running on the stack ${aws.stack_name}. It goes on there after Ctrl-C.`);
  const [request, window] = [await requestOf(called), windowFor(name, called)];
  if (window && (name === 'rescore' || called.getOptionValue('overrides') !== undefined))
    process.exitCode = await operate(aws, { ...request, words: [...request.words, '--prepare'] });
  else if (!window) process.exitCode = await operate(aws, request);
  if (!window || process.exitCode) return;
  // This copy of the workflow has capped functions, so it leaves the hourly run its capacity.
  const summary = (await runOnStack(aws, 'backfill-window', window)) as WindowSummary;
  if (called.optsWithGlobals<Flags>().format === 'json') printJson([summary]);
  else printWindow(summary);
}
