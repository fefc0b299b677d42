import { join } from 'node:path';
import { createInterface } from 'node:readline/promises';
import type { Command } from 'commander';
import { loadConfig } from '../../functions/platform/config.js';
import { type Database, queryOne } from '../../functions/platform/database/database.js';
import { UsageError } from '../../functions/platform/errors.js';
import { sql } from '../../functions/platform/assets.js';
import type { Services } from '../../functions/platform/services.js';
import { toIso } from '../../functions/platform/time.js';
import { listEvents } from '../../functions/queries/events.js';
import { loadDemoReference } from '../demo-reference.js';
import { withDatabase } from '../open.js';
import { printEvent, printEvents } from '../print-events.js';
import { runPipeline } from '../run-pipeline.js';
import { DEFAULT_ADDRESS, serve } from '../serve.js';
import { writeDemoArchive } from '../synthetic/demo-world.js';
import { counted, print } from '../terminal.js';

const DEFAULT_FOLDER = 'oonipipe-demo';

async function refuseRealData(db: Database, data: string): Promise<void> {
  const { found } = await queryOne<{ found: number }>(db, sql('queries/has_real_data'));
  if (found)
    throw new UsageError(`${data} holds real data, which the demo's must not be mixed with. Give another --data`);
}

async function runDemo(services: Services): Promise<void> {
  const { data } = services.config.clickhouse;
  await refuseRealData(services.db, data);
  const archive = join(data, 'demo', 'archive');
  const { measurements, block } = await writeDemoArchive(archive);
  print(
    `This is synthetic data: ${counted(measurements, 'made-up measurement')} of made-up sites in made-up countries.`,
  );
  print(`In it, ${block.probe_cc} starts to block ${block.targets.join(', ')} at ${toIso(block.started_at)}.`);
  print('The real pipeline is not told so.');
  print();
  await loadDemoReference(services, join(data, 'demo', 'reference'));
  await runPipeline({ ...services, paths: [archive] }, { advise: false });
  print();
  for (const event of await listEvents(services.db, { kinds: ['blocking'] })) await printEvent(services.db, event);
  print();
  print('It also recorded what only looks like blocking, and alerts nobody for that:');
  printEvents((await listEvents(services.db)).filter(({ kind }) => kind !== 'blocking'));
  print();
  print(`To explore it in a browser: npx oonipipe serve --data ${data}`);
  print(`Every command takes that flag, as in: npx oonipipe events --data ${data}`);
}

async function wantsDashboard(): Promise<boolean> {
  if (!process.stdin.isTTY || !process.stdout.isTTY) return false;
  const terminal = createInterface(process.stdin, process.stdout);
  // Ctrl-C and Ctrl-D reject the question, and mean no.
  const answer = await terminal.question('Serve the dashboard now? [Y/n] ').catch(() => 'n');
  terminal.close();
  return /^\s*(y|$)/i.test(answer);
}

export function define(command: Command): void {
  command
    .option('--serve', 'serve the dashboard afterwards, without asking')
    .action(async (flags: { serve?: boolean }) => {
      const { data = DEFAULT_FOLDER } = command.optsWithGlobals<{ data?: string }>();
      // The configuration is ignored, so that no synthetic data reaches a real server or alert channel.
      await withDatabase(loadConfig({}, { clickhouse: { data } }), async (services) => {
        await runDemo(services);
        if (flags.serve ?? (await wantsDashboard())) await serve(services, DEFAULT_ADDRESS);
      });
    });
}
