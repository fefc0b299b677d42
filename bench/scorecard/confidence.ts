import { printTable } from '../../cli/table.js';
import { fromIso } from '../../functions/platform/time.js';
import type { Event } from '../../functions/queries/events.js';
import type { Planted } from './scenario.js';
import { scoreAlerts } from './score.js';

/** The confidence of one event, and whether it tells of a block that was not there. */
export interface Level {
  readonly confidence: string;
  readonly isWrong: boolean;
}

/** A `suspected` event is scored as if it were `blocking`, which shows what is gained by not announcing it. */
export function levelsOf(events: readonly Event[], planted: readonly Planted[]): Level[] {
  return events.map(({ kind, probe_cc, targets, detected_at, confidence }) => {
    const alert = {
      kind: kind === 'suspected' ? 'blocking' : kind,
      probe_cc,
      targets,
      detected_at: fromIso(detected_at),
    };
    return { confidence, isWrong: scoreAlerts([alert], planted).falseAlerts.length > 0 };
  });
}

export function printLevels(levels: readonly Level[]): void {
  printTable(
    ['Confidence', 'Events', 'Wrong'],
    ['high', 'medium', 'low'].map((confidence) => {
      const own = levels.filter((level) => level.confidence === confidence);
      return [confidence, own.length, own.filter(({ isWrong }) => isWrong).length];
    }),
  );
}
