import { Worker } from 'node:worker_threads';
import pLimit from 'p-limit';
import { assetPath } from '../../functions/platform/assets.js';
import type { Services } from '../../functions/platform/services.js';
import {
  type FromWorker,
  type Outcome,
  outcomeOf,
  type ToWorker,
  unpack,
  type WorkerSetup,
} from './worker-messages.js';

export interface IngestPool {
  ingest(input: unknown): Promise<unknown>;
  close(): Promise<void>;
}

/** A thread is held to what an ingesting Lambda function has, so that one bad object cannot take the machine. */
const HEAP_LIMITS = { maxOldGenerationSizeMb: 900 };

/** Runs the `ingest` handler on up to `size` threads, started as they are needed. */
export function ingestPool(services: Services, size: number): IngestPool {
  const limit = pLimit(size);
  const idle: Worker[] = [];

  function start(): Worker {
    const workerData: WorkerSetup = { config: services.config, paths: services.paths };
    const worker = new Worker(assetPath('dist', 'cli', 'local', 'ingest-worker.js'), {
      workerData,
      resourceLimits: HEAP_LIMITS,
    });
    return worker.on('message', async (message: FromWorker) => {
      if (message.kind === 'progress') services.progress(message.progress);
      if (message.kind !== 'call') return;
      const call = services.db[message.method] as (...args: unknown[]) => Promise<unknown>;
      worker.postMessage({
        kind: 'reply',
        id: message.id,
        ...(await outcomeOf(call(...message.args))),
      } satisfies ToWorker);
    });
  }

  async function ingest(input: unknown): Promise<unknown> {
    const worker = idle.pop() ?? start();
    const outcome = await new Promise<Outcome>((resolve, reject) => {
      const listen = (message: FromWorker): void => {
        if (message.kind !== 'done') return;
        worker.off('message', listen).off('error', reject);
        resolve(message);
      };
      worker.on('message', listen).once('error', reject);
      worker.postMessage({ kind: 'ingest', input } satisfies ToWorker);
    });
    idle.push(worker);
    return unpack(outcome);
  }

  return {
    ingest: (input) => limit(ingest, input),
    async close() {
      await Promise.all(idle.splice(0).map((worker) => worker.terminate()));
    },
  };
}
