import type { Command } from 'commander';
import { exportToCollector } from '../../functions/health/opentelemetry.js';
import { runChecks } from '../../functions/queries/health/checks.js';
import { withServices } from '../open.js';
import { type Format, formatOption } from '../options.js';
import { printTable } from '../table.js';
import { counted, printJson } from '../terminal.js';

export function define(command: Command): void {
  command.addOption(formatOption()).action(({ format }: { format: Format }) =>
    withServices(command, async (services) => {
      const results = await runChecks(services);
      if (format === 'json') printJson(results);
      else
        printTable(
          ['Check', 'Result', 'Detail'],
          results.map(({ name, ok, detail }) => [name, ok ? 'ok' : 'FAILED', detail]),
        );
      await exportToCollector(results, services.config);
      const failing = results.filter(({ ok }) => !ok).length;
      if (failing > 0) throw new Error(`${counted(failing, 'check')} failed; docs/runbook.md has an entry for each`);
    }),
  );
}
