import { availableParallelism } from 'node:os';
import { takeVersion } from '../functions/platform/database/database.js';
import { UsageError } from '../functions/platform/errors.js';
import type { Services } from '../functions/platform/services.js';
import { BATCHES_AT_ONCE } from '../functions/platform/workflows.js';
import { type WindowState, windowStateSchema } from '../functions/scheduling/window-state.js';
import { writeFault } from './disk.js';
import { ingestPool } from './local/ingest-pool.js';
import { runWindow } from './local/pipeline.js';
import { progressBar } from './progress.js';
import { printSummary } from './run-summary.js';

export interface PipelineOptions {
  /** The input of the `window` workflow. */
  readonly input?: object;
  /** Threads for tier 1. Default: one for each core. */
  readonly workers?: number;
  /** Whether to warn about missing reference data. Default: true. */
  readonly advise?: boolean;
}

/** Runs the `window` workflow interactively: tier 1 on threads, a progress bar, and a summary even after a failure. */
export async function runPipeline(
  base: Services,
  { input, workers = availableParallelism(), advise = true }: PipelineOptions = {},
): Promise<void> {
  // Under a file size limit, the engine truncates its parts and reports success.
  const fault = writeFault(base.config.clickhouse);
  if (fault) throw new Error(fault);
  const bar = progressBar();
  const services = { ...base, progress: bar.report };
  const pool = ingestPool(services, Math.min(workers, BATCHES_AT_ONCE));
  const since = await takeVersion(services.db);
  let state: WindowState | undefined;
  try {
    await runWindow(services, input, {
      async around(step, event, run) {
        if (step === 'Ingest') return pool.ingest(event);
        if (step === 'Score') await pool.close();
        if (step === 'CloseWindow') state = windowStateSchema.parse(event);
        return run();
      },
    });
  } catch (error) {
    // A Fail state keeps the error's name but not its class.
    throw error instanceof Error && error.name === 'UsageError' ? new UsageError(error.message) : error;
  } finally {
    bar.stop();
    await pool.close();
    if (state) await printSummary(services.db, state, { since, advise });
  }
}
