export interface StepLocation {
  /** The folder under `functions/` whose `handler` module exports the step. */
  readonly job: string;
  readonly handler: string;
  /** At most one invocation runs at a time. */
  readonly oneWriter?: true;
}

/** The handler behind each `${Name}` that a state machine gives as a Task's resource, on AWS and on a laptop. */
export const STEPS = {
  OpenWindow: { job: 'scheduling', handler: 'openWindow' },
  CountBatches: { job: 'scheduling', handler: 'countBatches' },
  CloseWindow: { job: 'scheduling', handler: 'closeWindow' },
  SplitBackfill: { job: 'scheduling', handler: 'splitBackfill' },
  FindArrivals: { job: 'scheduling', handler: 'findArrivals' },
  CloseParts: { job: 'scheduling', handler: 'closeParts' },
  Plan: { job: 'observations', handler: 'plan' },
  Ingest: { job: 'observations', handler: 'ingest' },
  Score: { job: 'analysis', handler: 'score' },
  CheckQuality: { job: 'quality', handler: 'check' },
  PlanDetection: { job: 'detection', handler: 'plan' },
  Detect: { job: 'detection', handler: 'detect' },
  RollUp: { job: 'detection', handler: 'rollUp', oneWriter: true },
  Gate: { job: 'alerts', handler: 'gate' },
  Deliver: { job: 'alerts', handler: 'deliver', oneWriter: true },
  UpdateReference: { job: 'reference', handler: 'update' },
  CheckHealth: { job: 'health', handler: 'check' },
  Backup: { job: 'backup', handler: 'backup', oneWriter: true },
  DropObservations: { job: 'retention', handler: 'drop' },
} as const satisfies Record<string, StepLocation>;

export type StepName = keyof typeof STEPS;

export const WORKFLOWS = ['window', 'arrival', 'backfill', 'reference', 'health', 'backup', 'retention'] as const;
export type Workflow = (typeof WORKFLOWS)[number];

/** How many batches the `window` state machine ingests at once: the `MaxConcurrency` of its Map. */
export const BATCHES_AT_ONCE = 8;
