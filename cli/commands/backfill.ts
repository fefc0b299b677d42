import { SFNClient } from '@aws-sdk/client-sfn';
import type { Command } from 'commander';
import { sumBy } from 'es-toolkit';
import { z } from 'zod';
import { measureScope } from '../../functions/observations/listing/measure.js';
import { parseOrExplain } from '../../functions/platform/config.js';
import type { Config } from '../../functions/platform/config-schema.js';
import { UsageError } from '../../functions/platform/errors.js';
import { DAY, stepsOf } from '../../functions/platform/time.js';
import { backfillRequestSchema } from '../../functions/scheduling/split-backfill.js';
import { estimate } from '../backfill/estimate.js';
import { type BackfillInput, startOrAttach } from '../backfill/executions.js';
import { follow } from '../backfill/follow.js';
import { configOf } from '../open.js';
import { listOption } from '../options.js';
import { findStateMachine } from '../remote/executions.js';
import { addScopeOptions, type ScopeFlags, workflowInput } from '../scope-flags.js';
import { counted, note, print, printField } from '../terminal.js';

interface Flags extends ScopeFlags {
  readonly tiers?: string[];
  readonly dryRun?: boolean;
  readonly detach?: boolean;
}

const tierSchema = z
  .string()
  .trim()
  .regex(/^[1-5]$/, 'a tier is a number from 1 to 5');

const outputSchema = z.object({
  parts: z.number(),
  damaged_objects: z.array(z.object({ object_key: z.string(), error: z.string() })),
});

async function dryRun({ archive, aws }: Config, request: z.output<typeof backfillRequestSchema>): Promise<void> {
  const size = await measureScope(archive, request);
  const days = stepsOf(request, DAY).length;
  const { hours, dollars, storedBytes } = estimate(size, {
    days,
    daysAtOnce: aws.backfill_days_at_once,
    tiers: request.tiers,
  });
  const stages = Object.entries(hours).map(([stage, each]) => `${each.toFixed(1)} for ${stage}`);
  printField('Range', counted(days, 'day'));
  printField(
    'Archive',
    `${counted(size.objects, 'object')}, ${counted(size.bytes, 'byte')} (${(size.bytes / 1e9).toFixed(1)} GB)`,
  );
  printField('Estimated time', `${sumBy(Object.values(hours), Number).toFixed(1)} hours: ${stages.join(', ')}`);
  printField('Estimated disk', `${(storedBytes / 1e9).toFixed(1)} GB in ClickHouse`);
  printField('Estimated cost', `$${dollars.toFixed(2)} for Lambda and Step Functions, if nothing has been read yet`);
  if (request.sites.length + request.asns.length > 0)
    note('Objects are read whole. With --site or --asn, scoring, detection and the disk take less than this.');
}

async function run({ aws }: Config, input: BackfillInput, detach: boolean): Promise<void> {
  const client = new SFNClient();
  try {
    const stateMachineArn = await findStateMachine(client, `${aws.stack_name}-backfill`);
    const { arn, how } = await startOrAttach(client, { stateMachineArn, input, now: Date.now() / 1000 });
    print(`${how} ${arn}`);
    note('It runs on AWS whether or not you watch: Ctrl-C detaches, and the same command attaches again.');
    if (detach) return;
    const { parts, damaged_objects } = outputSchema.parse(await follow(client, arn));
    for (const { object_key, error } of damaged_objects) note(`${object_key}: damaged: ${error}`);
    print(`Done: ${counted(parts, 'day')}.`);
  } finally {
    client.destroy();
  }
}

export function define(command: Command): void {
  addScopeOptions(command)
    .addOption(listOption('--tiers <n>', 'only these tiers, like 1,2', tierSchema))
    .option('--dry-run', 'list the archive and estimate the cost; start nothing')
    .option('--detach', 'start, and do not follow')
    .action(async (flags: Flags) => {
      const { from, to, ...rest } = workflowInput(flags);
      if (from === undefined || to === undefined) throw new UsageError('A backfill needs --from and --to');
      const input = { from, to, ...rest, tiers: flags.tiers };
      const request = parseOrExplain(backfillRequestSchema, input, 'The backfill');
      await (flags.dryRun ? dryRun(configOf(command), request) : run(configOf(command), input, flags.detach ?? false));
    });
}
