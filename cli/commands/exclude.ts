import { resolve } from 'node:path';
import type { Command } from 'commander';
import { scoreHours } from '../../functions/analysis/score.js';
import { asn } from '../../functions/api/parameters.js';
import { spanOf } from '../../functions/ledger/steps.js';
import { parseOrExplain } from '../../functions/platform/config.js';
import { countrySchema } from '../../functions/platform/config-schema.js';
import { type Database, queryOne } from '../../functions/platform/database/database.js';
import { UsageError } from '../../functions/platform/errors.js';
import { rangeOf } from '../../functions/platform/scope.js';
import type { Services } from '../../functions/platform/services.js';
import type { Seconds } from '../../functions/platform/time.js';
import { checkQuality } from '../../functions/quality/check.js';
import { readableTime } from '../../functions/queries/claims/format.js';
import {
  countExcluded,
  exclude,
  type Exclusion,
  listExclusions,
  probeOf,
  type Subject,
  SUBJECTS,
  withdrawExclusion,
} from '../../functions/queries/exclusions.js';
import { excludedName } from '../../functions/queries/words.js';
import { withServices } from '../open.js';
import {
  checkRange,
  type Format,
  formatOption,
  type RangeFlags,
  refuseUnknownSubcommand,
  timeOption,
} from '../options.js';
import { printTable } from '../table.js';
import { counted, note, print, printJson } from '../terminal.js';

interface Flags extends RangeFlags {
  readonly cc?: string;
  readonly reason: string;
}

const NEXT = 'Blocks and events follow with `oonipipe detect`. A deployed stack gets to it within a day.';

/** Excluded measurements no longer serve as controls or count towards bursts, so their hours are scored and checked again. */
async function judgeAgain(services: Services, exclusion_id: string): Promise<void> {
  const { db } = services;
  const { start_hours } = await queryOne<{ start_hours: Seconds[] }>(
    db,
    'SELECT start_hours FROM exclusions FINAL WHERE exclusion_id = {exclusion_id:String}',
    { exclusion_id },
  );
  if (start_hours.length === 0) return;
  const starts = spanOf(start_hours);
  note(`Judging ${counted(start_hours.length, 'hour')} again. If this is stopped, the next run goes on with it.`);
  while ((await checkQuality(db, { starts })).remaining > 0);
  const { failed } = await scoreHours(services, { starts });
  if (failed > 0) throw new Error(`${counted(failed, 'hour')} could not be scored; \`oonipipe status\` has the causes`);
}

async function probeValue(db: Database, uid: string): Promise<string> {
  const probe = await probeOf(db, uid);
  if (!probe) throw new UsageError(`No measurement has the uid ${uid}, or it does not tell who made it`);
  if (!probe.has_id)
    note(
      'This probe sends no id, so only this session of it can be told apart. For more, exclude its network or release.',
    );
  return probe.value;
}

/** Resolves a file's path to the key under which it was read. Any other text is returned unchanged. */
async function objectKey(db: Database, text: string): Promise<string> {
  const [listed] = await db.query<{ object_key: string }>(
    `SELECT object_key FROM ledger_objects WHERE object_key = {text:String} OR location = {path:String}
     ORDER BY object_key = {text:String} DESC LIMIT 1`,
    { text, path: resolve(text) },
  );
  return listed?.object_key ?? text;
}

/** For each kind of exclusion: the argument's name, its description, and how to get the stored value. */
const ARGUMENTS: Record<Subject, [string, string, (db: Database, text: string) => string | Promise<string>]> = {
  object: ['<key>', 'its key in the archive, or the path of its file', objectKey],
  probe: ['<uid>', 'any measurement that it made', probeValue],
  release: ['<version>', 'like 5.2.0, or ooniprobe-android/5.2.0 for one app', (_, version) => version],
  network: ['<asn>', 'like AS8048', (_, text) => String(parseOrExplain(asn, text, 'The network'))],
};

async function add(services: Services, subject: Subject, text: string, flags: Flags): Promise<void> {
  const { db, now } = services;
  const request = {
    subject,
    value: await ARGUMENTS[subject][2](db, text),
    probe_cc: flags.cc === undefined ? '' : parseOrExplain(countrySchema, flags.cc, '--cc'),
    range: rangeOf(flags),
    reason: flags.reason.trim(),
  };
  const id = await exclude(db, request, now());
  const count = await countExcluded(db, id, request.range);
  print(`Exclusion ${id} sets aside ${counted(count, 'measurement')}`);
  await judgeAgain(services, id);
  note(count > 0 ? NEXT : `None matches so far. If that is a slip: oonipipe exclude undo ${id}`);
}

function printExclusions(exclusions: readonly Exclusion[]): void {
  if (exclusions.length === 0) return note('Nothing has been excluded.');
  const time = (iso: string | null): string => (iso ? readableTime(iso).slice(0, -4) : '');
  printTable(
    ['Exclusion', 'What', 'From (UTC)', 'To', 'Reason', 'Made', 'Taken back'],
    exclusions.map((each) => [
      each.exclusion_id,
      excludedName(each),
      ...[time(each.since), time(each.until), each.reason, time(each.excluded_at), time(each.withdrawn_at)],
    ]),
  );
}

export function define(command: Command): void {
  refuseUnknownSubcommand(command)
    .addOption(formatOption())
    .action(async ({ format }: { format: Format }) =>
      (format === 'json' ? printJson : printExclusions)(await withServices(command, ({ db }) => listExclusions(db))),
    );

  for (const subject of SUBJECTS) {
    const [argument, help] = ARGUMENTS[subject];
    const own = command
      .command(subject)
      .description(`set aside the measurements of one ${subject}`)
      .argument(argument, help)
      .requiredOption('--reason <text>', 'why; the operations page shows it to anybody')
      .addOption(timeOption('--from <time>', 'the first moment, by when measurements started (default: all)'))
      .addOption(timeOption('--to <time>', 'the first moment left out (default: until it is taken back)'))
      .action((text: string, flags: Flags) => {
        checkRange(flags);
        if (!text.trim() || !flags.reason.trim()) throw new UsageError(`Neither ${argument} nor --reason may be empty`);
        return withServices(command, (services) => add(services, subject, text.trim(), flags));
      });
    if (subject === 'release' || subject === 'network') own.option('--cc <code>', 'only in this country');
  }

  command
    .command('undo')
    .description('take an exclusion back; its record stays')
    .argument('<id>', 'as `oonipipe exclude` lists it')
    .action((id: string) =>
      withServices(command, async (services) => {
        const { db, now } = services;
        if (!(await listExclusions(db)).some(({ exclusion_id }) => exclusion_id === id))
          throw new Error(`There is no exclusion ${id}. \`oonipipe exclude\` lists them`);
        await withdrawExclusion(db, id, now());
        print(`Exclusion ${id} is taken back`);
        await judgeAgain(services, id);
        note(NEXT);
      }),
    );
}
