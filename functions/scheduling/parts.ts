import { z } from 'zod';
import { type BadObject, badObjects } from '../queries/bad-objects.js';
import type { Database } from '../platform/database/database.js';
import { rangeOf, scopeSchema } from '../platform/scope.js';
import { Incomplete } from './close-window.js';
import type { ScopeState } from './request.js';

/** The state of `backfill` and `arrival`: a `window` for each part, then one more to finish. */
export interface PartsState<Part> {
  readonly scope: ScopeState;
  readonly parts: readonly Part[];
  readonly finish: object;
}

/** By the last state, each part has become a list: empty, or its own name if it failed. */
export const finishedPartsSchema = z.object({
  scope: scopeSchema,
  parts: z.array(z.array(z.string())),
  finished: z.object({ Error: z.string().optional(), output: z.unknown().optional() }),
});

export interface PartsSummary {
  readonly parts: number;
  readonly damaged_objects: readonly BadObject[];
  readonly finished: unknown;
}

/** The cause of a failed execution holds 32,768 characters. */
const NAMES_SHOWN = 50;

function listed(names: readonly string[]): string {
  const more = names.length - NAMES_SHOWN;
  return names.slice(0, NAMES_SHOWN).join(', ') + (more > 0 ? ` and ${more} more` : '');
}

export async function closeParts(
  db: Database,
  { scope, parts, finished }: z.output<typeof finishedPartsSchema>,
): Promise<PartsSummary> {
  const bad = await badObjects(db, { range: rangeOf(scope), limit: NAMES_SHOWN });
  const failedParts = parts.flat();
  const faults = [
    ...(failedParts.length > 0 ? [`Incomplete: ${listed(failedParts)}`] : []),
    ...(finished.Error ? ['The closing window failed; its own execution has the cause'] : []),
  ];
  if (faults.length === 0) return { parts: parts.length, damaged_objects: bad, finished: finished.output };
  const objects = bad.map(({ object_key, status, error }) => `${object_key} (${status}: ${error.slice(0, 200)})`);
  if (objects.length > 0) faults.push(`Objects: ${listed(objects)}`);
  throw new Incomplete(`${faults.join('. ')}. All else is done. The same input again repeats only what is missing`);
}
