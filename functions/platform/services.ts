import { Console } from 'node:console';
import { Logger } from '@aws-lambda-powertools/logger';
import type { Config } from './config-schema.js';
import type { Database } from './database/database.js';
import type { Seconds } from './time.js';

/** Units of work that a step has just finished, and how many it expects in all if it knows. */
export interface Progress {
  readonly stage: 'ingest' | 'score' | 'detect';
  readonly advance: number;
  readonly total?: number;
}

/** Everything that a job gets from outside. Tests can replace any part. */
export interface Services {
  readonly config: Config;
  readonly db: Database;
  readonly logger: Logger;
  /** Files and folders to read in place of the S3 archive. They stay out of workflow state, which holds no lists. */
  readonly paths?: readonly string[];
  /** Whether this is a function of a deployed stack. Default: false. */
  readonly isDeployed?: boolean;
  /** Aborted shortly before a Lambda's time is up. */
  readonly signal: AbortSignal;
  /** The wall clock. No row of tiers 1 to 5 may depend on it. */
  now(): Seconds;
  /** How long this invocation may still run. A step that works in rounds starts no round that it cannot finish. */
  secondsLeft(): number;
  progress(progress: Progress): void;
}

/** Services for a process with no time limit, whose standard output is for results. */
export function localServices(parts: Pick<Services, 'config' | 'db'> & Partial<Services>): Services {
  const logger = new Logger({ serviceName: 'oonipipe', logLevel: parts.config.telemetry.log_level ?? 'SILENT' });
  // Powertools has no option for its stream, and writes INFO to standard output.
  Object.assign(logger, { console: new Console(process.stderr) });
  return {
    logger,
    signal: new AbortController().signal,
    now: () => Date.now() / 1000,
    secondsLeft: () => Infinity,
    progress: () => undefined,
    ...parts,
  };
}
