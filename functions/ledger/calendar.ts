import { sumBy } from 'es-toolkit';
import { DETECTION, THRESHOLDS, type Thresholds } from '../../rules/detection.js';
import { sql } from '../platform/assets.js';
import { entryOf, groupBy, setOf } from '../platform/collections.js';
import type { Database } from '../platform/database/database.js';
import { digestOf, numberOf } from '../platform/digest.js';
import { DAY, daysOver, type Seconds, startOfDay, stepsOf, type TimeRange } from '../platform/time.js';
import { type CoveredHour, readCoverage } from './coverage.js';
import { type Override, overridesOn, readOverrides } from './overrides.js';
import { type UnitState, VOTING } from './voted-hours.js';

/** A digest of the detector's parameters. The results of tiers 4 and 5 are valid only under the same digest. */
export const DETECTOR = digestOf([DETECTION, THRESHOLDS, VOTING]);

/**
 * The days that detection of a range may read to compare countries or to see who sent measurements: the range, and
 * weeks before it.
 */
export function windowsOf(range: TimeRange): TimeRange {
  const { from, to } = daysOver(range);
  return { from: Math.max(0, from - (DETECTION.baseline.runDays + DETECTION.rivals.abroadDays) * DAY), to };
}

/** The latest attempt on a day. */
export interface Attempt {
  readonly status: 'started' | 'failed' | 'done';
  readonly digest: string;
  /** A digest of the day's votes and decisions. */
  readonly output: number;
}

/** What detection works on at a time: a country's day. */
export interface Unit {
  readonly probe_cc: string;
  readonly day: Seconds;
  readonly n_votes: number;
  readonly thresholds: Thresholds;
  /** A digest of those votes, and of any thresholds that are not the defaults. */
  readonly content: number;
  /** A digest of everything before the day. A checkpoint that was stored under it holds the state at the day's start. */
  readonly basis: string;
  /** A digest of all the day's inputs. */
  readonly digest: string;
  readonly state: UnitState;
  readonly attempt?: Attempt;
}

interface CountryDays {
  /** The sum of the outputs before the range, if it has a day there. */
  before?: number;
  readonly votes: Map<Seconds, readonly [n_votes: number, content: number]>;
  readonly attempts: Map<Seconds, Attempt>;
}

type VotesRow = { probe_cc: string; days: [Seconds, number, number, number][] };
type DaysRow = {
  probe_cc: string;
  basis: number;
  n_earlier: number;
  days: [Seconds, Attempt['status'], string, number][];
};

/**
 * The inputs and recorded results of each country's days. A day's inputs are its votes, the country's earlier days, and
 * all countries' votes of the last weeks. So late data makes every later day of its own country stale, and the next
 * weeks of the other countries. Their days after that become stale only if a result changes.
 */
export class Calendar {
  /** Whether the votes of some hour were being built when this was read, and so are missing from it. */
  isBuilding = false;
  private readonly countries = new Map<string, CountryDays>();
  private readonly world = new Map<Seconds, number>();
  private readonly windows = new Map<Seconds, number>();
  /** The days on which anything was listed. A country that is silent on one may be shut down. */
  private readonly listed: Seconds[];

  private constructor(
    private readonly range: TimeRange,
    readonly coverage: readonly CoveredHour[],
    private readonly overrides: readonly Override[],
  ) {
    const days = groupBy(coverage, ({ hour }) => startOfDay(hour));
    for (const [day, hours] of days) this.world.set(day, numberOf(hours));
    this.listed = [...days.keys()];
  }

  /** For the days that the range overlaps. With `only`, it knows those countries alone. */
  static async read(db: Database, range: TimeRange, only?: readonly string[]): Promise<Calendar> {
    const which = { all: !only, countries: only ?? [] };
    const [votes, records, coverage, overrides] = await Promise.all([
      db.query<VotesRow>(sql('ledger/day_votes'), { ...windowsOf(range), ...which }),
      db.query<DaysRow>(sql('ledger/days'), { ...daysOver(range), ...which }),
      readCoverage(db, windowsOf(range)),
      readOverrides(db, daysOver(range)),
    ]);
    const calendar = new Calendar(daysOver(range), coverage, overrides);
    for (const { probe_cc, days } of votes)
      for (const [day, n_votes, content, n_building] of days) {
        calendar.isBuilding ||= n_building > 0;
        if (n_votes === 0) continue;
        calendar.world.set(day, (calendar.world.get(day) ?? 0) + content);
        if (probe_cc !== '') calendar.of(probe_cc).votes.set(day, [n_votes, content]);
      }
    for (const { probe_cc, basis, n_earlier, days } of records) {
      if (n_earlier > 0) calendar.of(probe_cc).before = basis;
      for (const [day, status, digest, output] of days) calendar.record({ probe_cc, day }, { status, digest, output });
    }
    return calendar;
  }

  private of(probe_cc: string): CountryDays {
    return entryOf(this.countries, probe_cc, () => ({ votes: new Map(), attempts: new Map() }));
  }

  private worldAround(day: Seconds): number {
    const days = (): Seconds[] => stepsOf(windowsOf({ from: day, to: day + DAY }), DAY);
    return entryOf(this.windows, day, () => sumBy(days(), (each) => this.world.get(each) ?? 0));
  }

  /** Takes note of a result, which is an input of the days after it. */
  record({ probe_cc, day }: Pick<Unit, 'probe_cc' | 'day'>, attempt: Attempt): void {
    this.of(probe_cc).attempts.set(day, attempt);
  }

  codes(): string[] {
    return setOf(this.countries.keys());
  }

  /** A country's days in the range, oldest first. */
  unitsOf(probe_cc: string): Unit[] {
    const { before, votes, attempts } = this.of(probe_cc);
    const own = setOf([...votes.keys(), ...attempts.keys()]);
    const first = before === undefined ? (own[0] ?? Infinity) : 0;
    let sum = before ?? 0;
    return setOf([...own, ...this.listed.filter((day) => day > first)])
      .filter((day) => day >= this.range.from)
      .map((day) => {
        const [[n_votes, ofVotes] = [0, 0], attempt] = [votes.get(day), attempts.get(day)];
        const chosen = overridesOn(this.overrides, day);
        const isUsual = Object.keys(chosen).length === 0;
        const thresholds = isUsual ? THRESHOLDS : { ...THRESHOLDS, ...chosen };
        const content = ofVotes + (isUsual ? 0 : numberOf(thresholds));
        const basis = `${DETECTOR}/${sum}`;
        const digest = `${basis}/${content}/${this.worldAround(day)}`;
        sum += attempt?.output ?? 0;
        const state = attempt?.digest === digest && attempt.status !== 'started' ? attempt.status : 'stale';
        return { probe_cc, day, n_votes, thresholds, content, basis, digest, state, attempt };
      });
  }
}
