import { setTimeout } from 'node:timers/promises';
import { messageOf } from '../functions/platform/errors.js';
import type { Services } from '../functions/platform/services.js';
import { toIso } from '../functions/platform/time.js';
import type { WindowSummary } from '../functions/scheduling/close-window.js';
import { ingestPool } from './local/ingest-pool.js';
import { type RunOptions, runWindow, runWorkflow } from './local/pipeline.js';
import { applyRetention } from './retention.js';
import { counted, note } from './terminal.js';

/** One thread, so that a core is left for requests. */
const WORKERS = 1;

async function runOnce(services: Services): Promise<string | undefined> {
  const pool = ingestPool(services, WORKERS);
  const totals = { ingested: 0, rejected: 0, changed: 0 };
  const around: RunOptions['around'] = async (step, input, run) => {
    const result = await (step === 'Ingest' ? pool.ingest(input) : run());
    if (step === 'CloseWindow') {
      const { ingest, fold } = result as WindowSummary;
      totals.ingested += ingest.ingested;
      totals.rejected += ingest.rejected;
      totals.changed += fold.changed;
    }
    return result;
  };
  try {
    await (services.paths
      ? runWindow(services, {}, { around })
      : runWorkflow('arrival', { services, input: { mode: 'sweep' }, around }));
  } finally {
    await pool.close();
  }
  const { ingested, rejected, changed } = totals;
  if (ingested > 0) await applyRetention(services);
  if (ingested + rejected + changed === 0) return undefined;
  return `${counted(ingested, 'measurement')} ingested, ${rejected} rejected, ${counted(changed, 'event')} new or changed`;
}

/** Repeatedly processes new data in the paths, or in the archive's recent hours. A repeated failure is printed once. */
export async function watch(services: Services, seconds: number): Promise<never> {
  let lastFailure: string | undefined;
  for (;;) {
    const failure = await runOnce(services).then(
      (news) => void (news && note(`${toIso(services.now())} ${news}`)),
      messageOf,
    );
    if (failure && failure !== lastFailure) note(`${toIso(services.now())} ${failure}`);
    lastFailure = failure;
    await setTimeout(seconds * 1000);
  }
}
