import type { Command } from 'commander';
import { detectedDays } from '../../functions/ledger/detected-days.js';
import { groupBy } from '../../functions/platform/collections.js';
import { toIso } from '../../functions/platform/time.js';
import { readMarkLabels } from '../../functions/queries/labels.js';
import { readLabels } from '../evaluate/labels.js';
import { commandsFor } from '../evaluate/loaded.js';
import {
  commandsForMeasurements,
  type MeasurementScore,
  type Rate,
  ratesOf,
  scoreMeasurements,
} from '../evaluate/measurements.js';
import { alertRate, type EventScore, type IntervalScore, scoreEvent, scoreInterval } from '../evaluate/score.js';
import { withServices } from '../open.js';
import { formatOption } from '../options.js';
import { printTable } from '../table.js';
import { counted, note, print, printJson, tallyText } from '../terminal.js';

/** How many of a label's sites fit in a table row. */
const SITES_SHOWN = 2;

const dayOf = (time: number): string => toIso(time).slice(0, 10);

function tallyOf(scores: readonly { result: string }[]): Record<string, number> {
  return Object.fromEntries(
    [...groupBy(scores, ({ result }) => result)].map(([result, { length }]) => [result, length]),
  );
}

function rowOfEvent({
  label,
  need: { services },
  result,
  delay_hours,
  event_ids,
  asns,
  other_kinds,
}: EventScore): unknown[] {
  const more = services.length > SITES_SHOWN ? ` and ${services.length - SITES_SHOWN} more` : '';
  const isFound = result === 'found';
  return [
    ...[label.probe_cc, dayOf(label.onset_earliest), services.slice(0, SITES_SHOWN).join(', ') + more || 'any'],
    result === 'missed' && other_kinds.length > 0 ? `missed (recorded as ${other_kinds.join(', ')})` : result,
    delay_hours?.map(Math.round).join(' to '),
    event_ids.length || '',
    isFound && label.asn_scope.length > 0 ? `${asns.length} of ${label.asn_scope.length}` : '',
  ];
}

function printEvents(scores: readonly EventScore[]): void {
  printTable(['Country', 'Onset', 'Services', 'Result', 'Delay (h)', 'Alerts', 'Networks'], scores.map(rowOfEvent));
  print(`${counted(scores.length, 'event')}: ${tallyText(tallyOf(scores))}.`);
  print('A delay runs from the latest, and then from the earliest, onset that the label allows.');
}

function printIntervals(scores: readonly IntervalScore[]): void {
  printTable(
    ['Country', 'Network', 'Site', 'From', 'Label', 'Weight', 'Result'],
    scores.map(({ label, result }) => [
      ...[label.probe_cc, `AS${label.probe_asn}`, label.domain, dayOf(label.window_start), label.verdict],
      ...[label.sampling_weight.toFixed(1), result],
    ]),
  );
  print(`${counted(scores.length, 'interval')}: ${tallyText(tallyOf(scores))}.`);
  const { loaded, alerted, rate } = alertRate(scores, 'quiet_observed');
  if (rate === null) print('No quiet interval is loaded, so the rate of false alerts is not known.');
  else
    print(
      `False alerts: ${alerted} in ${counted(loaded, 'quiet interval')}, or ${(100 * rate).toPrecision(3)}% by weight.`,
    );
}

function rateText({ right, of, weighted }: Rate, noun: string): string {
  if (of === 0) return `not known, since no ${noun} measurement is loaded`;
  const share = weighted === null ? 'no weights' : `${(100 * weighted).toFixed(2)}% by weight`;
  return `${share} (${right} of ${counted(of, `${noun} measurement`)})`;
}

function printMeasurements(scores: readonly MeasurementScore[]): void {
  const wrong = scores.filter(({ result }) => result === 'missed' || result === 'false alarm');
  if (wrong.length > 0)
    printTable(
      ['Measurement', 'Target', 'Label', 'Verdict', 'Weight', 'Result'],
      wrong.map(({ label, verdict, result }) => [
        ...[label.measurement_uid, label.target ?? '', label.label, verdict, label.sampling_weight?.toFixed(1), result],
      ]),
    );
  const { sensitivity, specificity } = ratesOf(scores);
  print(`${counted(scores.length, 'measurement')}: ${tallyText(tallyOf(scores))}.`);
  print(`Sensitivity: ${rateText(sensitivity, 'blocked')}.`);
  print(`Specificity: ${rateText(specificity, 'unblocked')}.`);
}

export function define(command: Command): void {
  command
    .argument(
      '[file...]',
      "JSON exports of labels of events, intervals or measurements (default: the reviewers' marks)",
    )
    .addOption(formatOption())
    .action(async (paths: string[], { format }: { format: 'text' | 'json' }) => {
      const file = paths.length > 0 ? await readLabels(paths) : undefined;
      const { problems = [], superseded = 0 } = file ?? {};
      const [events, intervals]: [EventScore[], IntervalScore[]] = [[], []];
      const measurements = await withServices(command, async ({ db }) => {
        for (const label of file?.events ?? (await readMarkLabels(db))) events.push(await scoreEvent(db, label));
        for (const label of file?.intervals ?? []) intervals.push(await scoreInterval(db, label));
        const waiting = (await detectedDays(db)).filter(({ state }) => state !== 'done').length;
        if (waiting > 0) note(`Detection is behind on ${counted(waiting, 'day')}. Run \`oonipipe detect\` first.`);
        return scoreMeasurements(db, file?.measurements ?? []);
      });
      for (const problem of problems) note(`Left out: ${problem}`);
      if (superseded > 0) note(`Left out: ${counted(superseded, 'superseded label')}`);
      const commands = [
        ...commandsFor([...events, ...intervals].flatMap(({ result, need }) => (result === 'not loaded' ? need : []))),
        ...commandsForMeasurements(measurements),
      ];
      const all = [...events, ...intervals, ...measurements];
      if (format === 'json') {
        const { sensitivity, specificity } = ratesOf(measurements);
        return printJson([
          ...events.map(({ label: { event_id, title, probe_cc, event_class }, need: _, ...score }) => ({
            ...{ event_id, title, probe_cc, event_class },
            ...score,
          })),
          ...intervals.map(({ label: { interval_id, verdict, sampling_weight }, result }) => ({
            interval_id,
            verdict,
            sampling_weight,
            result,
          })),
          ...measurements.map(
            ({ label: { measurement_uid, label, sampling_weight = null }, verdict = null, result }) => ({
              ...{ measurement_uid, label, sampling_weight, verdict, result },
            }),
          ),
          {
            results: tallyOf(all),
            false_alert_rate: alertRate(intervals, 'quiet_observed').rate,
            ...{ sensitivity: sensitivity.weighted, specificity: specificity.weighted },
            ...{ superseded, unusable: problems.length, commands },
          },
        ]);
      }
      if (events.length > 0) printEvents(events);
      if (intervals.length > 0) printIntervals(intervals);
      if (measurements.length > 0) printMeasurements(measurements);
      if (all.length === 0)
        print(
          file
            ? 'The file has no label that can be used.'
            : 'No event has been marked. Give a file of labels, or review some events first.',
        );
      if (commands.length > 0) for (const line of ['', 'To load what is missing:', ...commands]) print(line);
    });
}
