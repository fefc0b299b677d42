import type { Command } from 'commander';
import { unexaminedParts } from '../../functions/ledger/verify/repairs.js';
import { readStatus, type Status } from '../../functions/queries/status.js';
import { withServices } from '../open.js';
import { type Format, formatOption } from '../options.js';
import { note, printField, printJson, tallyText } from '../terminal.js';

function printTiers(status: Status): void {
  const { older_parser, older_fingerprints, no_fingerprints, ...objects } = status.objects;
  const { distinct, first_started_at, last_started_at, ...entries } = status.measurements;
  printField('Objects', tallyText(objects));
  printField(
    '',
    `${older_parser} read by an older parser, ${older_fingerprints} with older fingerprints (${no_fingerprints} with none)`,
  );
  printField('Measurements', tallyText(entries));
  if (distinct > 0)
    printField('', `${tallyText({ distinct })}, started from ${first_started_at} to ${last_started_at}`);
  if (entries.unsupported > 0) printField('Unsupported tests', tallyText(status.unsupported_tests));
  if (tallyText(status.empty_tests)) printField('No observation', tallyText(status.empty_tests));
  if (entries.rejected > 0) printField('Rejected', tallyText(status.reject_causes));
  printField('Hours scored', `${tallyText({ ...status.hours_scored })}; rule set ${status.rule_set}`);
  printField('Days detected', tallyText({ ...status.days_detected }));
  printField('Events', tallyText(status.events) || 'none');
}

function printProblems({ reference, bad_objects, failed_steps }: Status): void {
  for (const { set, snapshot_id, valid_from, last_outcome, last_detail } of reference) {
    printField(set, snapshot_id ? `snapshot ${snapshot_id}, in force from ${valid_from}` : 'not loaded');
    if (last_outcome === 'refused' || last_outcome === 'unreachable')
      printField('', `last update ${last_outcome}: ${last_detail}`);
  }
  for (const { object_key, status, error } of bad_objects) printField(`Object ${status}`, `${object_key}: ${error}`);
  for (const { step, unit, error } of failed_steps) printField(`Step ${step} failed`, `${unit}: ${error}`);
}

export function define(command: Command): void {
  command.addOption(formatOption()).action(async ({ format }: { format: Format }) => {
    const status = await withServices(command, async ({ db }) => {
      if (await unexaminedParts(db))
        note(
          'ClickHouse has detached damaged files, so rows that are counted here may be gone. Run `oonipipe verify`.',
        );
      return readStatus(db);
    });
    if (format === 'json') return printJson([status]);
    printTiers(status);
    printProblems(status);
  });
}
