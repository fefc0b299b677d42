import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { parse } from 'csv-parse/sync';
import { DAY, fromIso, parseTime, type Seconds } from '../../functions/platform/time.js';

/** What is known of a series. A row covers the events on its targets that are declared between `from` and `until`. */
export interface Truth {
  readonly set: string;
  readonly probe_cc: string;
  readonly expect: 'block' | 'first_seen' | 'unjudged' | 'quiet';
  readonly targets: string;
  readonly from: string;
  readonly sure_by: string;
  readonly until: string;
}

/** The columns of an event that are scored. */
export interface Told {
  readonly kind: string;
  readonly probe_cc: string;
  readonly targets: readonly string[];
  readonly detected_at: string;
  readonly ended_at: string | null;
  readonly confidence: string;
}

export interface Result {
  readonly truth: Truth;
  readonly events: readonly Told[];
  /** Why it is not right. Empty if it is. */
  readonly fault: string;
}

const END_WITHIN = 3 * DAY;
/** One event must hold this many of the sites of a list that was first seen. */
const LIST_SITES = 150;

const block = (set: string, probe_cc: string, targets: string, dates: string): Truth => {
  const [from = '', sure_by = '', until = ''] = dates.split(' ');
  return { set, probe_cc, expect: 'block', targets, from, sure_by, until };
};

/** Three series that lie apart from the others. The dates are OONI's; `sure_by` is model-labelled. */
export const FURTHER = [
  {
    file: 'field/series/kenya-telegram-2023.jsonl.gz',
    truth: block('kenya-telegram-2023', 'KE', 'telegram', '2023-11-08T00 2023-11-08T12 2023-11-25T00'),
  },
  {
    file: 'field/series/kenya-telegram-2024.jsonl.gz',
    truth: block('kenya-telegram-2024', 'KE', 'telegram', '2024-11-05T00 2024-11-05T08 2024-11-30T00'),
  },
  {
    file: 'series/uganda-twitter.jsonl',
    truth: block('uganda-twitter', 'UG', 'twitter.com', '2026-01-18T00 2026-01-18T10 2026-01-24T00'),
  },
];

export function readTruth(folder: string): Truth[] {
  const text = readFileSync(join(folder, 'truth.tsv'));
  return parse<Truth>(text, { columns: true, delimiter: '\t', quote: false });
}

const timeOf = (text: string, otherwise: Seconds): Seconds => (text === '' ? otherwise : parseTime(text));

function covers({ probe_cc, targets, from, until }: Truth, event: Told): boolean {
  const declared = fromIso(event.detected_at);
  const isNamed = (target: string): boolean => `.${target}/`.includes(`.${targets}/`);
  return (
    ['*', event.probe_cc].includes(probe_cc) &&
    (targets === '*' || event.targets.some(isNamed)) &&
    declared >= timeOf(from, 0) &&
    declared <= timeOf(until, Infinity)
  );
}

function faultOf({ sure_by, until }: Truth, [event, ...more]: readonly Told[]): string {
  if (!event) return 'missed';
  if (more.length > 0) return `${more.length + 1} events`;
  if (fromIso(event.detected_at) > parseTime(sure_by)) return 'late';
  const isEnded = event.ended_at !== null && Math.abs(fromIso(event.ended_at) - timeOf(until, 0)) <= END_WITHIN;
  return until === '' || isEnded ? '' : 'wrong end';
}

/** Holds the events of one set against its rows. If it has any, a `blocking` event that none covers is false. */
export function scoreSet(rows: readonly Truth[], events: readonly Told[]): { results: Result[]; falseAlerts: Told[] } {
  const blocking = events.filter(({ kind }) => kind === 'blocking');
  const lists = events.filter(
    ({ kind, targets }) => ['blocking', 'standing'].includes(kind) && targets.length >= LIST_SITES,
  );
  const results = rows
    .filter(({ expect }) => expect === 'block' || expect === 'first_seen')
    .map((truth) => {
      const own = (truth.expect === 'block' ? blocking : lists).filter((event) => covers(truth, event));
      return { truth, events: own, fault: faultOf(truth, own) };
    });
  const isCovered = (event: Told): boolean => rows.some((row) => row.expect !== 'quiet' && covers(row, event));
  return { results, falseAlerts: rows.length > 0 ? blocking.filter((event) => !isCovered(event)) : [] };
}
