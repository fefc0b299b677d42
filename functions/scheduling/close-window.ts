import { omit } from 'es-toolkit';
import { z } from 'zod';
import type { WindowState } from './window-state.js';

/** The execution did all that it could, and the message names what it could not. */
export class Incomplete extends Error {
  override name = 'Incomplete';
}

export type WindowSummary = Omit<WindowState, 'scope' | 'effort'>;

const MAX_CAUSE = 600;

/** Lambda wraps an error's message in JSON, with the stack. */
export function causeText(cause: string): string {
  try {
    return z.object({ errorMessage: z.string() }).parse(JSON.parse(cause)).errorMessage;
  } catch {
    return cause;
  }
}

function faultsOf({ effort, ingest, tier2, detect, fold, deliver }: WindowState): string[] {
  const stages = { Ingestion: ingest, Scoring: tier2.score, 'The quality check': tier2.quality, Detection: detect };
  const errors = Object.entries({ ...stages, 'Building events': fold, Delivery: deliver }).flatMap(
    ([stage, { error }]) =>
      error ? `${stage} stopped with ${error.Error}: ${causeText(error.Cause).slice(0, MAX_CAUSE)}` : [],
  );
  // A bounded run is meant to leave work for the next. The health checks report a destination that is down.
  const unfinished = Object.entries(stages).flatMap(([stage, { remaining, error }]) =>
    remaining > 0 && !error && effort !== 'bounded' ? `${stage} has more to do: run it again` : [],
  );
  const counts = {
    [`batches were lost to ${ingest.lost_to}`]: ingest.lost_batches,
    'objects could not be read': ingest.failed,
    'hours could not be scored': tier2.score.failed,
    'days could not be detected': detect.failed,
  };
  return [
    ...errors,
    ...unfinished,
    ...Object.entries(counts).flatMap(([what, count]) => (count > 0 ? `${count} ${what}` : [])),
  ];
}

export function closeWindow(state: WindowState): WindowSummary {
  const faults = faultsOf(state);
  if (faults.length > 0)
    throw new Incomplete(`${faults.join('. ')}. All else is done, and \`oonipipe status\` has the causes`);
  return omit(state, ['scope', 'effort']);
}
