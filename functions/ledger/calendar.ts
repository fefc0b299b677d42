import { DETECTION } from '../../rules/detection.js';
import { sql } from '../platform/assets.js';
import { entryOf, groupBy, sumOf } from '../platform/collections.js';
import type { Database } from '../platform/database/database.js';
import { digestOf, numberOf } from '../platform/digest.js';
import type { LedgerDaysRow } from '../platform/rows/blocks.js';
import { DAY, daysOver, HOUR, type Seconds, startOfDay, stepsOf, type TimeRange } from '../platform/time.js';
import { Comparisons } from './comparisons.js';
import { readCoverage } from './coverage.js';

/** In place of a country: the shutdowns of all, which are found by comparing them. */
export const SHUTDOWNS = '';

/** What detection works on at a time. */
export interface Unit {
  readonly probe_cc: string;
  readonly day: Seconds;
}

export type DayRecord = Omit<LedgerDaysRow<Seconds>, 'step' | 'sequence'>;

/** `failed` means with the present inputs: new inputs make the unit stale again. */
export type UnitState = 'done' | 'stale' | 'failed';

/** Whatever is kept of tiers 4 and 5 is kept under this. */
export const DETECTOR = digestOf(DETECTION);
const { caseHours, abroad } = DETECTION.explanations;

/** The data from which a day is detected: the days that end with it. */
export function windowOf(day: Seconds): TimeRange {
  return { from: Math.max(0, day - (DETECTION.windowDays - 1) * DAY), to: day + DAY };
}

/** The data from which the days of a range are detected. */
export function windowsOf(range: TimeRange): TimeRange {
  const { from, to } = daysOver(range);
  return { from: windowOf(from).from, to };
}

/** The days in which a day's explanations may look at other countries. */
export function comparedOn(day: Seconds): TimeRange {
  return { from: Math.max(0, day - caseHours * HOUR - abroad.days * DAY), to: day + DAY };
}

interface CountryVotes {
  readonly probe_cc: string;
  readonly days: readonly [day: Seconds, n_votes: number, content: number][];
}

interface Day {
  n_votes: number;
  /** A digest of its votes. */
  content: number;
  record?: DayRecord;
}

/**
 * The inputs and the recorded results of each country's days. A day's inputs are the votes and the results of its
 * window, and the blocks that were open before it. So late data runs on past the window only if it changed one of those.
 */
export class Calendar {
  private readonly countries = new Map<string, Map<Seconds, Day>>();
  private readonly world = new Map<Seconds, number>();
  private openBefore = new Map<string, number>();
  /** Units that were judged by comparison with votes that have changed since. */
  private readonly outdated = new Set<DayRecord>();
  /** Units whose comparisons were checked, and still hold. */
  readonly confirmed: DayRecord[] = [];
  /** The hours that are loaded, if the calendar was read for shutdowns. */
  coverage: Awaited<ReturnType<typeof readCoverage>> = [];

  private constructor(private readonly range: TimeRange) {}

  /** For the days that the range overlaps. With `only`, it knows the results of those countries alone. */
  static async read(db: Database, range: TimeRange, only?: readonly string[]): Promise<Calendar> {
    const calendar = new Calendar(daysOver(range));
    const wide = windowsOf(range);
    const [votes, records, open, coverage] = await Promise.all([
      db.query<CountryVotes>(sql('detection/day_votes'), { ...wide }),
      db.query<DayRecord>(sql('detection/days'), { ...wide, all: !only, countries: only ?? [] }),
      db.query<{ probe_cc: string; digest: number }>(sql('detection/open_blocks_digest'), { ...wide }),
      !only || only.includes(SHUTDOWNS) ? readCoverage(db, wide) : [],
    ]);
    for (const { probe_cc, days } of votes) {
      const isWanted = only?.includes(probe_cc) ?? true;
      for (const [day, n_votes, content] of days) {
        if (isWanted) Object.assign(calendar.at({ probe_cc, day }), { n_votes, content });
        if (probe_cc !== SHUTDOWNS) calendar.world.set(day, (calendar.world.get(day) ?? 0) + content);
      }
    }
    for (const [day, hours] of groupBy(coverage, ({ hour }) => startOfDay(hour))) {
      calendar.at({ probe_cc: SHUTDOWNS, day }).content += numberOf(hours);
    }
    calendar.coverage = coverage;
    for (const record of records) calendar.record(record);
    calendar.openBefore = new Map(open.map(({ probe_cc, digest }) => [probe_cc, digest]));
    await calendar.checkComparisons(
      db,
      records.filter(({ day }) => day >= calendar.range.from),
    );
    return calendar;
  }

  private at({ probe_cc, day }: Unit): Day {
    const days = entryOf(this.countries, probe_cc, () => new Map<Seconds, Day>());
    return entryOf(days, day, () => ({ n_votes: 0, content: 0 }));
  }

  private async checkComparisons(db: Database, records: readonly DayRecord[]): Promise<void> {
    const doubts = records
      .filter(({ compared }) => compared.length > 0)
      .flatMap((record) => stepsOf(comparedOn(record.day), DAY).map((day, index) => ({ record, day, index })))
      .filter(({ record, day, index }) => (this.world.get(day) ?? 0) !== record.world_digests[index])
      .filter(({ record }) => this.stateOf(record) !== 'stale');
    for (const [day, own] of groupBy(doubts, (doubt) => doubt.day)) {
      const comparisons = new Comparisons(db, { from: day, to: day + DAY }, day + DAY);
      await comparisons.load(own.map(({ record }) => record));
      for (const { record, index } of own)
        if (comparisons.digestOfDay(record, day) !== record.compared_digests[index]) this.outdated.add(record);
    }
    for (const record of new Set(doubts.map((doubt) => doubt.record)))
      if (!this.outdated.has(record)) this.confirmed.push({ ...record, world_digests: this.worldDigests(record.day) });
  }

  /** Takes note of a result, which is an input of the days after it. */
  record(record: DayRecord): void {
    this.at(record).record = record;
  }

  recordOf({ probe_cc, day }: Unit): DayRecord | undefined {
    return this.countries.get(probe_cc)?.get(day)?.record;
  }

  /** Every unit of the range, oldest first. */
  units(): Unit[] {
    return [...this.countries]
      .flatMap(([probe_cc, days]) => [...days.keys()].map((day) => ({ probe_cc, day })))
      .filter(({ day }) => day >= this.range.from)
      .sort((a, b) => a.day - b.day || (a.probe_cc < b.probe_cc ? -1 : 1));
  }

  hasVotes({ probe_cc, day }: Unit): boolean {
    return Boolean(this.countries.get(probe_cc)?.get(day)?.n_votes);
  }

  /** A guess: those of the day, or of one hour if it was last judged on the same checkpoint. */
  votesToJudge(unit: Unit): number {
    const { n_votes = 0, record } = this.countries.get(unit.probe_cc)?.get(unit.day) ?? {};
    const goesOn = record?.status === 'done' && record.digest.startsWith(`${this.checkpointDigestOf(unit)}/`);
    return goesOn ? (n_votes * HOUR) / DAY : n_votes;
  }

  /** The votes that a whole window would hold, by the days before this one, so that it stays the same all day. */
  usualVotes({ probe_cc, day }: Unit): number {
    const days = this.countries.get(probe_cc);
    const counts = stepsOf(windowOf(day), DAY).map((each) => days?.get(each)?.n_votes ?? 0);
    const known = counts.slice(counts.findIndex(Boolean));
    const closed = known.length > 1 ? known.slice(0, -1) : known;
    return (sumOf(closed, Number) / closed.length) * DETECTION.windowDays;
  }

  /** Of each day in which this one may look at other countries. */
  worldDigests(day: Seconds): number[] {
    return stepsOf(comparedOn(day), DAY).map((each) => this.world.get(each) ?? 0);
  }

  /** Of all the inputs of a day but its own votes. */
  checkpointDigestOf({ probe_cc, day }: Unit): string {
    const { from } = windowOf(day);
    let [votes, results, open] = [0, 0, this.openBefore.get(probe_cc) ?? 0];
    for (const [each, { content, record }] of this.countries.get(probe_cc) ?? []) {
      if (each >= day) continue;
      if (each >= from) votes += content;
      if (each >= from) results += record?.output ?? 0;
      open += record?.open_change ?? 0;
    }
    return [DETECTOR, votes, results, open, this.usualVotes({ probe_cc, day })].join('/');
  }

  digestOf(unit: Unit): string {
    return `${this.checkpointDigestOf(unit)}/${this.countries.get(unit.probe_cc)?.get(unit.day)?.content ?? 0}`;
  }

  stateOf(unit: Unit): UnitState {
    const record = this.recordOf(unit);
    if (!record || record.status === 'started' || this.outdated.has(record)) return 'stale';
    return record.digest === this.digestOf(unit) ? record.status : 'stale';
  }
}
