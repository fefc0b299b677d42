import type { Command } from 'commander';
import { diagnose } from '../../functions/migration/doctor/doctor.js';
import { configOf, detachInput } from '../open.js';
import { type Format, formatOption } from '../options.js';
import { counted, print, printJson } from '../terminal.js';

const LABELS = { ok: 'ok     ', warning: 'warning', failed: 'FAILED ' };

export function define(command: Command): void {
  command.addOption(formatOption()).action(async ({ format }: { format: Format }) => {
    detachInput();
    const results = await diagnose(configOf(command));
    if (format === 'json') printJson(results);
    else for (const { check, status, detail } of results) print(`${LABELS[status]}  ${check}: ${detail}`);
    const failures = results.filter(({ status }) => status === 'failed').length;
    if (failures > 0) throw new Error(`${counted(failures, 'check')} failed`);
  });
}
