import { parentPort, type TransferListItem, workerData } from 'node:worker_threads';
import { ingest } from '../../functions/observations/handler.js';
import type { Database } from '../../functions/platform/database/database.js';
import { localServices } from '../../functions/platform/services.js';
import {
  type DatabaseMethod,
  type FromWorker,
  type Outcome,
  outcomeOf,
  type ToWorker,
  unpack,
  type WorkerSetup,
} from './worker-messages.js';

const waiting = new Map<number, (outcome: Outcome) => void>();
let calls = 0;

function post(message: FromWorker, moved?: TransferListItem[]): void {
  parentPort?.postMessage(message, moved);
}

async function call<Result>(method: DatabaseMethod, args: unknown[], moved?: TransferListItem[]): Promise<Result> {
  const id = calls++;
  post({ kind: 'call', id, method, args }, moved);
  return unpack(await new Promise<Outcome>((settle) => waiting.set(id, settle))) as Result;
}

/** The main thread holds the connections, since the embedded engine belongs to it. */
const db: Database = {
  query: (...args) => call('query', args),
  command: (...args) => call('command', args),
  execute: (...args) => call('execute', args),
  insert: (...args) => call('insert', args),
  insertText: (rows) =>
    call('insertText', [rows], typeof rows.body === 'string' ? [] : [rows.body.buffer as ArrayBuffer]),
  raw: () => Promise.reject(new Error('A worker cannot stream results')),
  close: () => Promise.resolve(),
};

const services = localServices({
  ...(workerData as WorkerSetup),
  db,
  progress: (progress) => post({ kind: 'progress', progress }),
});

parentPort?.on('message', async (message: ToWorker) => {
  if (message.kind === 'ingest')
    return post({ kind: 'done', ...(await outcomeOf(ingest.run(message.input, services))) });
  waiting.get(message.id)?.(message);
  waiting.delete(message.id);
});
