import type { MessagePort } from 'node:worker_threads';
import type { Progress, Services } from '../../functions/platform/services.js';

/** One batch for a worker. Through `port` it uses the database, and reports its progress. */
export interface Task extends Pick<Services, 'config' | 'paths'> {
  readonly input: unknown;
  readonly port: MessagePort;
}

/** An error in a form that can cross threads. Structured cloning would lose its name and the fields that decide a retry. */
export interface PackedError {
  readonly name: string;
  readonly message: string;
  readonly type?: unknown;
  readonly code?: unknown;
}

export type Outcome = { readonly value: unknown } | { readonly error: PackedError };

export type DatabaseMethod = 'query' | 'command' | 'execute' | 'insert' | 'insertText';

export type Reply = { readonly id: number } & Outcome;

export type FromWorker =
  | { readonly kind: 'call'; readonly id: number; readonly method: DatabaseMethod; readonly args: unknown[] }
  | { readonly kind: 'progress'; readonly progress: Progress };

export function outcomeOf(work: Promise<unknown>): Promise<Outcome> {
  return work.then(
    (value) => ({ value }),
    ({ name, message, type, code }: PackedError) => ({ error: { name, message, type, code } }),
  );
}

export function unpack(outcome: Outcome): unknown {
  if ('error' in outcome) throw Object.assign(new Error(), outcome.error);
  return outcome.value;
}
