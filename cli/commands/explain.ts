import type { Command } from 'commander';
import { explainMeasurement } from '../../functions/queries/explanation.js';
import { explainRejection } from '../../functions/queries/explanation-rejection.js';
import { printExplanation } from '../explanation.js';
import { withServices } from '../open.js';
import { type Format, formatOption } from '../options.js';
import { printJson } from '../terminal.js';

export function define(command: Command): void {
  command
    .argument('<uid>', "any of the measurement's uids, or its address on OONI Explorer")
    .addOption(formatOption())
    .action(async (given: string, { format }: { format: Format }) => {
      const uid = given.trim().replace(/^https?:\/\/[^/]+\/m\/([^/?#]+).*/, '$1');
      const explanation = await withServices(command, async ({ db }) => {
        const found = await explainMeasurement(db, uid);
        if (found) return found;
        throw new Error(
          (await explainRejection(db, uid)) ?? `No measurement here has the uid ${uid}. Has its hour been run?`,
        );
      });
      if (format === 'json') printJson([explanation]);
      else printExplanation(explanation);
    });
}
