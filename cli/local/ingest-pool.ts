import { MessageChannel } from 'node:worker_threads';
import type { Piscina } from 'piscina';
import { assetPath } from '../../functions/platform/assets.js';
import type { Services } from '../../functions/platform/services.js';
import { type FromWorker, type Outcome, outcomeOf, type Reply, type Task, unpack } from './worker-messages.js';

export interface IngestPool {
  ingest(input: unknown): Promise<unknown>;
  close(): Promise<void>;
}

/** Each thread gets the memory of an ingesting Lambda function, so that one bad object cannot exhaust the machine. */
const HEAP_LIMITS = { maxOldGenerationSizeMb: 900 };

/** Runs the `ingest` handler on up to `size` threads, started as they are needed. */
export function ingestPool({ config, paths, db, progress }: Services, size: number): IngestPool {
  let started: Promise<Piscina<Task, Outcome>> | undefined;
  const filename = assetPath('dist', 'cli', 'local', 'ingest-worker.js');
  const options = { filename, minThreads: 0, maxThreads: size, idleTimeout: Infinity, resourceLimits: HEAP_LIMITS };

  async function ingest(input: unknown): Promise<unknown> {
    const pool = await (started ??= import('piscina').then(({ Piscina }) => new Piscina(options)));
    const { port1, port2: port } = new MessageChannel();
    port1.on('message', async (message: FromWorker) => {
      if (message.kind === 'progress') return progress(message.progress);
      const call = db[message.method] as (...args: unknown[]) => Promise<unknown>;
      port1.postMessage({ id: message.id, ...(await outcomeOf(call(...message.args))) } satisfies Reply);
    });
    return unpack(await pool.run({ input, config, paths, port }, { transferList: [port] }));
  }

  return { ingest, close: async () => (await started)?.destroy() };
}
