import { Logger } from '@aws-lambda-powertools/logger';
import type { Context } from 'aws-lambda';
import type { z } from 'zod';
import { loadConfig, parseOrExplain } from './config.js';
import type { Database } from './database/database.js';
import type { Settings } from './database/engine.js';
import { openDatabase } from './database/open.js';
import { isTransient, messageOf, TransientError, UsageError } from './errors.js';
import type { Services } from './services.js';

/** A Lambda handler. `run` is the same step with services of the caller's own, as on a laptop. */
export interface Handler<Output> {
  (event: unknown, context: Context): Promise<Output>;
  run(event: unknown, services: Services): Promise<Output>;
}

/** Time kept at the end of an invocation to record what was done and to report why it stopped. */
const CLOSING_SECONDS = 5;

let warmDatabase: Database | undefined;

/** The services of one Lambda invocation. The connection outlives it. */
export async function lambdaServices(context: Context, settings?: Settings): Promise<Services> {
  const config = loadConfig(process.env);
  if (!config.clickhouse.url) throw new UsageError('A Lambda function needs CLICKHOUSE_URL');
  const logger = new Logger({ serviceName: 'oonipipe', logLevel: config.telemetry.log_level ?? 'INFO' });
  logger.addContext(context);
  const secondsLeft = (): number => Math.max(0, context.getRemainingTimeInMillis() / 1000 - CLOSING_SECONDS);
  return {
    config,
    logger,
    isDeployed: true,
    db: (warmDatabase ??= await openDatabase(config.clickhouse, settings)),
    signal: AbortSignal.timeout(Math.floor(secondsLeft() * 1000)),
    now: () => Date.now() / 1000,
    secondsLeft,
    progress: () => undefined,
  };
}

/** After a failure the password may have been rotated, so the next invocation reads it again. */
export async function forgetDatabase(): Promise<void> {
  await warmDatabase?.close();
  warmDatabase = undefined;
}

const DISK_FAULT = /No space left on device|Read-only file system|Cannot reserve .* not enough space/;

/** A workflow keeps only the error name of a failed batch, so this cause needs its own name. */
class DiskFullOrReadOnly extends Error {
  override name = 'DiskFullOrReadOnly';
}

function named(error: unknown): unknown {
  if (DISK_FAULT.test(messageOf(error))) return new DiskFullOrReadOnly(messageOf(error), { cause: error });
  return isTransient(error) ? new TransientError(messageOf(error), { cause: error }) : error;
}

/** Makes a workflow step: it checks its event, logs its result, and names the errors that are worth a retry. */
export function defineHandler<Schema extends z.ZodType, Output>(
  step: string,
  schema: Schema,
  work: (input: z.output<Schema>, services: Services) => Promise<Output>,
): Handler<Output> {
  async function run(event: unknown, services: Services): Promise<Output> {
    try {
      const result = await work(parseOrExplain(schema, event, `The input of ${step}`), services);
      services.logger.info('Step done', { step, result });
      return result;
    } catch (error) {
      services.logger.error('Step failed', { step, error });
      throw named(error);
    }
  }

  async function invoke(event: unknown, context: Context): Promise<Output> {
    try {
      return await run(event, await lambdaServices(context));
    } catch (error) {
      await forgetDatabase();
      throw named(error);
    }
  }

  return Object.assign(invoke, { run });
}
