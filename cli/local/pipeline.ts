import { readFileSync } from 'node:fs';
import pLimit, { type LimitFunction } from 'p-limit';
import { assetPath } from '../../functions/platform/assets.js';
import type { Database } from '../../functions/platform/database/database.js';
import type { Handler } from '../../functions/platform/handler.js';
import type { Services } from '../../functions/platform/services.js';
import { ALL_TIME, type TimeRange, toIso } from '../../functions/platform/time.js';
import { type StepLocation, type StepName, STEPS, type Workflow } from '../../functions/platform/workflows.js';
import type { WindowSummary } from '../../functions/scheduling/close-window.js';
import { type WindowState, windowStateSchema } from '../../functions/scheduling/window-state.js';
import { execute, NESTED_EXECUTION, nestedReply } from './state-machine.js';

export interface RunOptions {
  /**
   * Wraps each step that the state machine invokes: to run it on a thread, to report progress, or to inject a fault in a
   * test.
   */
  around?(step: StepName, input: unknown, run: () => Promise<unknown>): Promise<unknown>;
  /** Replaces the wait before each retry. Default: as the state machine says. */
  readonly retryMs?: number;
}

/** Jobs are imported on first use, so that a run loads only those that it reaches. */
const JOBS: Readonly<Record<(typeof STEPS)[StepName]['job'], () => Promise<object>>> = {
  scheduling: () => import('../../functions/scheduling/handler.js'),
  observations: () => import('../../functions/observations/handler.js'),
  analysis: () => import('../../functions/analysis/handler.js'),
  quality: () => import('../../functions/quality/handler.js'),
  detection: () => import('../../functions/detection/handler.js'),
  alerts: () => import('../../functions/alerts/handler.js'),
  reference: () => import('../../functions/reference/handler.js'),
  health: () => import('../../functions/health/handler.js'),
  retention: () => import('../../functions/retention/handler.js'),
  backup: () => import('../../functions/backup/handler.js'),
};

/** Allows one writer at a time, as reserved concurrency does on AWS. */
const writers = new WeakMap<Database, LimitFunction>();

async function runStep(step: StepName, input: unknown, services: Services): Promise<unknown> {
  const { handler, oneWriter }: StepLocation = STEPS[step];
  const module = (await JOBS[STEPS[step].job]()) as Record<string, Handler<unknown>>;
  const run = async (): Promise<unknown> => module[handler]?.run(input, services);
  if (!oneWriter) return run();
  const writer = writers.get(services.db) ?? pLimit(1);
  writers.set(services.db, writer);
  return writer(run);
}

/** Runs a shipped state machine and its handlers in this process. */
export function runWorkflow(
  workflow: Workflow,
  { services, input, ...options }: RunOptions & { readonly services: Services; readonly input: object },
): Promise<unknown> {
  async function invoke(resource: string, event: unknown): Promise<unknown> {
    if (resource === NESTED_EXECUTION) {
      return nestedReply(runWorkflow('window', { ...options, services, input: (event as { Input: object }).Input }));
    }
    const step = resource.slice('${'.length, -1) as StepName;
    if (!(step in STEPS)) throw new Error(`There is no local handler for ${resource}`);
    const run = (): Promise<unknown> => runStep(step, event, services);
    return options.around ? options.around(step, event, run) : run();
  }
  const definition = readFileSync(assetPath('state-machines', `${workflow}.asl.json`), 'utf8');
  return execute({ definition, input, invoke, retryMs: options.retryMs });
}

/** Runs the `window` workflow until nothing in its scope is stale. */
export async function runWindow(
  services: Services,
  input: object = {},
  options: RunOptions = {},
): Promise<WindowSummary> {
  return (await runWorkflow('window', {
    ...options,
    services,
    input: { effort: 'unlimited', ...input },
  })) as WindowSummary;
}

/** Runs tiers 3 to 5 of the `window` workflow, and returns its last state. `closeWindow` says whether anything failed. */
export async function runDetection(
  services: Services,
  { range = ALL_TIME, alerts = false, retryMs }: { range?: TimeRange; alerts?: boolean; retryMs?: number } = {},
): Promise<WindowState> {
  const input = { tiers: [3, 4, 5], detect_from: toIso(range.from), detect_to: toIso(range.to), alerts };
  const around: RunOptions['around'] = async (step, event, run) => (step === 'CloseWindow' ? event : run());
  return windowStateSchema.parse(await runWindow(services, input, { around, retryMs }));
}
