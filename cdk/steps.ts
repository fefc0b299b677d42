import type { Function as LambdaFunction } from 'aws-cdk-lib/aws-lambda';
import { Construct } from 'constructs';
import type { Config } from '../functions/platform/config-schema.js';
import { BATCHES_AT_ONCE, type StepLocation, type StepName, STEPS } from '../functions/platform/workflows.js';
import { type FunctionSize, JobFunction } from './job-function.js';

const LONGEST = 900;
const BOOKKEEPING: FunctionSize = { memoryMb: 256, seconds: 60 };
/** These issue statements and wait; ClickHouse does the work. */
const WAITING: FunctionSize = { memoryMb: 512, seconds: LONGEST };
/** At this size a function has one whole core. */
const ONE_CORE = 1769;

export const SIZES: Readonly<Record<StepName, FunctionSize>> = {
  // This and FindArrivals may verify the ledger.
  OpenWindow: WAITING,
  CountBatches: BOOKKEEPING,
  CloseWindow: BOOKKEEPING,
  SplitBackfill: { ...BOOKKEEPING, sections: ['aws'] },
  FindArrivals: { ...WAITING, sections: ['archive'] },
  CloseParts: BOOKKEEPING,
  Plan: { memoryMb: 1024, seconds: LONGEST, sections: ['archive'] },
  Ingest: { memoryMb: ONE_CORE, seconds: LONGEST, sections: ['archive'] },
  Score: WAITING,
  CheckQuality: WAITING,
  PlanDetection: WAITING,
  Detect: { memoryMb: ONE_CORE, seconds: LONGEST },
  RollUp: { memoryMb: ONE_CORE, seconds: LONGEST },
  Gate: BOOKKEEPING,
  Deliver: { memoryMb: 1024, seconds: 600, sections: ['alerts'], sendsAlerts: true },
  UpdateReference: { memoryMb: 3008, seconds: LONGEST, sections: ['reference'] },
  CheckHealth: { memoryMb: 512, seconds: 300, sections: ['aws', 'alerts'] },
  Backup: { memoryMb: 1024, seconds: LONGEST, sections: ['backup', 'retention'] },
  DropObservations: { ...WAITING, sections: ['retention'] },
};

export type StepLambdas = Readonly<Record<StepName, LambdaFunction>>;

/** A Lambda function for each step of the workflows. */
export class Steps extends Construct {
  readonly live: StepLambdas;
  /** The same, but for copies of the two heavy steps whose concurrency is capped, however many backfills run. */
  readonly backfill: StepLambdas;
  /** Runs the command line for an operator who has no route to the database. */
  readonly operate: LambdaFunction;

  constructor(scope: Construct, id: string, config: Config) {
    super(scope, id);
    const create = (name: string, step: StepName, cap?: number): LambdaFunction => {
      const { job, handler, oneWriter }: StepLocation = STEPS[step];
      return new JobFunction(this, name, {
        config,
        job,
        handler,
        ...SIZES[step],
        reservedConcurrency: oneWriter ? 1 : cap,
      }).lambda;
    };
    const steps = Object.keys(STEPS) as StepName[];
    this.live = Object.fromEntries(steps.map((step) => [step, create(step, step)])) as StepLambdas;
    const days = config.aws.backfill_days_at_once;
    this.backfill = {
      ...this.live,
      Ingest: create('BackfillIngest', 'Ingest', days * BATCHES_AT_ONCE),
      Score: create('BackfillScore', 'Score', days),
    };
    this.operate = new JobFunction(this, 'Operate', {
      config,
      job: 'operate',
      handler: 'operate',
      ...SIZES.UpdateReference,
      sections: ['alerts', 'backup', 'reference'],
      sendsAlerts: true,
    }).lambda;
  }
}
