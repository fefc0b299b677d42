import { DETECTION } from '../../rules/detection.js';
import { sumOf } from './collections.js';

const { remaining, evidence, endEvidence, baselineDays, leastBaselineHours, leastSessionsPerHour } = DETECTION.shutdown;

/** One hour gives at most this share of the evidence, so that one lost object starts nothing. */
const MOST_PER_HOUR = 0.55;
/** Below this share of the usual volume in the rest of the world, the fault is the collector's. */
const COLLECTOR_HEALTHY = 0.5;
/** Sessions are back once they reach this share of the usual. */
const RECOVERED = 0.7;
const WEEK = 7 * 24;

/** Sessions in each hour of a window that starts at midnight; NaN where the hour is not fully loaded. */
export type Counts = Float64Array;

/** Hours are indices into the window. */
export interface Silence {
  readonly start: number;
  readonly declared: number;
  readonly evidence: number;
  expected: number;
  seen: number;
  last: number;
  end?: { readonly start: number; readonly declared: number; readonly evidence: number };
}

/** What is usual for each hour of the day. */
interface Rhythm {
  readonly own: readonly number[];
  readonly others: readonly number[];
  /** How many times more than chance the counts vary. */
  readonly dispersion: number;
}

/** The mean over the loaded ones of some hours; NaN if there are none. */
function meanOf(counts: Counts, from: number, to: number): number {
  let sum = 0;
  let known = 0;
  for (let hour = Math.max(0, from); hour < to; hour++) {
    const count = counts[hour] ?? NaN;
    if (Number.isNaN(count)) continue;
    sum += count;
    known++;
  }
  return sum / known;
}

/** The mean of each hour of the day and its neighbours, held near the median day so that a campaign is not usual. */
function profileOf(counts: Counts, firstDay: number, today: number): number[] {
  const means = new Float64Array(today - firstDay);
  return Array.from({ length: 24 }, (_, hour) => {
    let known = 0;
    let sum = 0;
    for (let at = firstDay * 24 + hour; at < today * 24; at += 24) {
      const mean = meanOf(counts, at - 1, Math.min(at + 2, today * 24));
      if (Number.isNaN(mean)) continue;
      sum += mean;
      // Kept in order as they come: a call of `sort` for so few costs more than all the rest.
      let place = known++;
      for (; place > 0 && (means[place - 1] ?? 0) > mean; place--) means[place] = means[place - 1] ?? 0;
      means[place] = mean;
    }
    const median = means[(known - 1) >> 1] ?? 0;
    return Math.min(sum / (known || 1), median * 1.25 + 0.2);
  });
}

function rhythmOf(own: Counts, others: Counts, today: number): Rhythm | undefined {
  const firstDay = Math.max(0, today - baselineDays);
  const loaded: number[] = [];
  for (let hour = firstDay * 24; hour < today * 24; hour++) if (!Number.isNaN(own[hour])) loaded.push(hour);
  if (loaded.length < leastBaselineHours) return undefined;
  const profile = profileOf(own, firstDay, today);
  if (sumOf(profile, (mean) => mean) < 24 * leastSessionsPerHour) return undefined;

  // Over six hours at a time, since people come and go for longer than one.
  const residuals = Array.from({ length: Math.floor(loaded.length / 6) }, (_, block) => {
    const members = loaded.slice(block * 6, block * 6 + 6);
    const usual = sumOf(members, (hour) => profile[hour % 24] ?? 0);
    return 4 * (Math.sqrt(sumOf(members, (hour) => own[hour] ?? 0) + 0.375) - Math.sqrt(usual + 0.375)) ** 2;
  });
  const dispersion = Math.max(1, (sumOf(residuals, (residual) => residual) + 4) / (residuals.length + 2));
  return { own: profile, others: profileOf(others, firstDay, today), dispersion };
}

export interface Volume {
  readonly own: Counts;
  /** The sessions of everybody else. */
  readonly others: Counts;
  /** An office or a campus may fall silent every weekend. */
  readonly mayRestWeekly: boolean;
}

/** A Poisson CUSUM for the stretches in which a network or country sends almost nothing while the others go on. */
export function findSilences({ own: counted, others: countedOthers, mayRestWeekly }: Volume): Silence[] {
  // Hours of a shutdown or of a collector's outage are blanked as they pass, and so never become usual.
  const own = counted.slice();
  const others = countedOthers.map((count, hour) => (Number.isNaN(own[hour]) ? NaN : count));
  const silences: Silence[] = [];
  let rhythm: Rhythm | undefined;
  let open: Silence | undefined;
  let run = { sum: 0, start: 0, expected: 0, seen: 0 };

  for (const [hour, seen] of counted.entries()) {
    if (hour % 24 === 0 && !open && run.sum < evidence / 2) rhythm = rhythmOf(own, others, hour / 24);
    if (!rhythm || Number.isNaN(seen)) continue;
    const othersUsual = rhythm.others[hour % 24] ?? 0;
    const othersSeen = others[hour] ?? 0;
    const health = Math.min(1, othersSeen / othersUsual);
    if (!(health >= COLLECTOR_HEALTHY) || othersUsual < 1) {
      if (othersUsual - othersSeen > 3 * Math.sqrt(othersUsual)) own[hour] = others[hour] = NaN;
      continue;
    }
    const lastWeek = meanOf(counted, hour - WEEK - 3, hour - WEEK + 4);
    const ceiling = mayRestWeekly && !open && !Number.isNaN(lastWeek) ? lastWeek * 3 : Infinity;
    const expected = Math.min(ceiling, (rhythm.own[hour % 24] ?? 0) * health);
    const gain = open
      ? seen * Math.log(RECOVERED / remaining) - expected * (RECOVERED - remaining)
      : expected * (1 - remaining) + seen * Math.log(remaining);
    const threshold = open ? endEvidence : evidence;
    if (run.sum === 0) run = { sum: 0, start: hour, expected: 0, seen: 0 };
    run.sum = Math.max(0, run.sum + Math.min(threshold * MOST_PER_HOUR, gain / rhythm.dispersion));
    run.expected += expected;
    run.seen += seen;

    if (open && run.sum === 0) {
      open.expected += run.expected;
      open.seen += run.seen;
      open.last = hour;
    }
    if (run.sum < threshold) continue;
    if (open) {
      open.end = { start: run.start, declared: hour, evidence: run.sum };
      own.fill(NaN, open.start, run.start);
      open = undefined;
    } else {
      open = {
        start: run.start,
        declared: hour,
        evidence: run.sum,
        expected: run.expected,
        seen: run.seen,
        last: hour,
      };
      silences.push(open);
    }
    run.sum = 0;
  }
  return silences;
}

/** The hour in which sessions came back after a silence that is as old as the window, and that in which it was clear. */
export function findReturn({ own }: Volume): { start: number; declared: number } | undefined {
  const loaded = [...own.keys()].filter((hour) => !Number.isNaN(own[hour]));
  let before = 0;
  let run = { sum: 0, start: 0, seen: 0 };
  for (const [place, hour] of loaded.entries()) {
    const seen = own[hour] ?? 0;
    if (run.sum === 0) run = { sum: 0, start: hour, seen: 0 };
    const usual = Math.max(0.1, before / Math.max(1, place));
    const gain = place < leastBaselineHours ? 0 : seen * Math.log(5) - 4 * usual;
    run.sum = Math.max(0, run.sum + Math.min(evidence * MOST_PER_HOUR, gain));
    run.seen += seen;
    if (run.sum === 0) before += run.seen;
    if (run.sum >= evidence) return { start: run.start, declared: hour };
  }
  return undefined;
}
