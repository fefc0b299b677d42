import type { MessagePort, TransferListItem } from 'node:worker_threads';
import { ingest } from '../../functions/observations/handler.js';
import type { Database } from '../../functions/platform/database/database.js';
import { localServices, type Progress } from '../../functions/platform/services.js';
import {
  type DatabaseMethod,
  type FromWorker,
  type Outcome,
  outcomeOf,
  type Reply,
  type Task,
  unpack,
} from './worker-messages.js';

const waiting = new Map<number, (outcome: Outcome) => void>();
let calls = 0;
let main: MessagePort;

const post = (message: FromWorker, moved?: TransferListItem[]): void => main.postMessage(message, moved);

async function call<Result>(method: DatabaseMethod, args: unknown[], moved?: TransferListItem[]): Promise<Result> {
  const id = calls++;
  post({ kind: 'call', id, method, args }, moved);
  return unpack(
    await new Promise<Outcome>((settle) => waiting.set(id, settle)).finally(() => waiting.delete(id)),
  ) as Result;
}

/**
 * Database calls go to the main thread, which owns the embedded engine. Caches are keyed by this object, so all tasks share
 * it.
 */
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

export default function run({ input, port, ...setup }: Task): Promise<Outcome> {
  main = port.on('message', (reply: Reply) => waiting.get(reply.id)?.(reply));
  const progress = (made: Progress): void => post({ kind: 'progress', progress: made });
  return outcomeOf(ingest.run(input, localServices({ ...setup, db, progress }))).finally(() => port.close());
}
