import type { Event } from '../functions/queries/events.js';
import type { ChangedEvent, EventChanges, TriedChanges } from '../functions/queries/events-changes.js';
import { shortList } from '../functions/queries/claims/format.js';
import { LABEL_RESULTS } from '../functions/queries/label-scores.js';
import { printTable } from './table.js';
import { counted, print } from './terminal.js';

function nameOf({ event_id, kind, probe_cc, targets, started_at }: Event): string {
  return `  ${event_id}: ${kind} in ${probe_cc} from ${started_at}${targets.length > 0 ? `, ${shortList(targets)}` : ''}`;
}

function differenceIn(column: ChangedEvent['columns'][number], { before, after }: ChangedEvent): string {
  const [was, is] = [before[column], after[column]];
  if (!Array.isArray(was) || !Array.isArray(is)) return `${String(was ?? 'none')} → ${String(is ?? 'none')}`;
  const onlyIn = (verb: string, these: readonly unknown[], those: readonly unknown[]): string[] => {
    const own = these.filter((each) => !those.includes(each)).map(String);
    return own.length > 0 ? [`${verb} ${shortList(own)}`] : [];
  };
  return [...onlyIn('gains', is, was), ...onlyIn('loses', was, is)].join('; ');
}

export function printEventChanges(changes: TriedChanges, isDryRun: boolean): void {
  if (changes.after_next_run) print('In the range:');
  printChanges(changes, isDryRun);
  if (!changes.after_next_run) return;
  print('');
  print('In all, once the next run has examined the later days:');
  printChanges(changes.after_next_run, isDryRun);
}

function printChanges(changes: EventChanges, isDryRun: boolean): void {
  const { events_gained, events_changed, events_lost, labels } = changes;
  const would = isDryRun ? 'would be ' : '';
  print(`${counted(events_gained.length, 'event')} ${would}gained`);
  for (const event of events_gained) print(nameOf(event));
  print(`${counted(events_changed.length, 'event')} ${would}changed`);
  for (const change of events_changed) {
    print(nameOf(change.before));
    for (const column of change.columns) print(`    ${column}: ${differenceIn(column, change)}`);
  }
  print(`${counted(events_lost.length, 'event')} ${would}lost`);
  for (const event of events_lost) print(nameOf(event));
  const results = LABEL_RESULTS.filter((result) => labels.before[result] + labels.after[result] > 0);
  if (results.length === 0) return print('There are no labels to score against. Review some events, or give --labels.');
  printTable(
    ['Labels', 'Before', 'After'],
    results.map((result) => [result, labels.before[result], labels.after[result]]),
  );
}
