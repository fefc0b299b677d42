import type { Config } from '../../functions/platform/config-schema.js';
import type { Progress } from '../../functions/platform/services.js';

export interface WorkerSetup {
  readonly config: Config;
  readonly paths: readonly string[] | undefined;
}

/** An error as it crosses threads. Cloning would lose its name and the fields that say whether to retry. */
export interface PackedError {
  readonly name: string;
  readonly message: string;
  readonly type?: unknown;
  readonly code?: unknown;
}

export type Outcome = { readonly value: unknown } | { readonly error: PackedError };

export type DatabaseMethod = 'query' | 'command' | 'execute' | 'insert' | 'insertText';

export type ToWorker =
  { readonly kind: 'ingest'; readonly input: unknown } | ({ readonly kind: 'reply'; readonly id: number } & Outcome);

export type FromWorker =
  | { readonly kind: 'call'; readonly id: number; readonly method: DatabaseMethod; readonly args: unknown[] }
  | { readonly kind: 'progress'; readonly progress: Progress }
  | ({ readonly kind: 'done' } & Outcome);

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
