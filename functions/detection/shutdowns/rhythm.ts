import { DETECTION } from '../../../rules/detection.js';
import { sumOf } from '../../platform/collections.js';

const {
  days,
  baselineDays,
  leastBaselineHours,
  leastSessionsPerHour,
  campaign,
  dispersionHours,
  dispersionPrior,
  quietShare,
} = DETECTION.shutdown;
const { smoothingHours } = DETECTION.baseline;

/** Sessions in each hour of a window that starts at midnight; NaN where the hour says nothing of what is usual. */
export type Counts = Float64Array;

/** What is usual for each hour of the day. */
export interface Rhythm {
  readonly own: readonly number[];
  readonly others: readonly number[];
  /** How many times more than chance the counts vary. */
  readonly dispersion: number;
}

/** The mean over the loaded ones of some hours; NaN if there are none. */
export function meanOf(counts: Counts, from: number, to: number): number {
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

/** The mean of an hour of the day and its neighbours, held near the median day so that a campaign is not usual. */
function usualAt(counts: Counts, first: number, end: number, means: Float64Array): number {
  let known = 0;
  let sum = 0;
  for (let at = first; at < end; at += 24) {
    const mean = meanOf(counts, at - smoothingHours, Math.min(end, at + smoothingHours + 1));
    if (Number.isNaN(mean)) continue;
    sum += mean;
    // Kept in order as they come: a call of `sort` for so few costs more than all the rest.
    let place = known++;
    for (; place > 0 && (means[place - 1] ?? 0) > mean; place--) means[place] = means[place - 1] ?? 0;
    means[place] = mean;
  }
  const median = known > 0 ? (means[(known - 1) >> 1] ?? 0) : 0;
  return Math.min(sum / (known || 1), median * campaign.factor + campaign.sessions);
}

function profileOf(counts: Counts, firstDay: number, today: number): number[] {
  const means = new Float64Array(today - firstDay);
  return Array.from({ length: 24 }, (_, hour) => usualAt(counts, firstDay * 24 + hour, today * 24, means));
}

/** Whether any day on which a silence may build up has a baseline with enough sessions. Most networks have none. */
export function mayHaveRhythm(own: Counts): boolean {
  const starts = Array.from({ length: days }, (_, back) => own.length - (back + 1) * 24);
  return starts.some((start) => meanOf(own, start - baselineDays * 24, start) >= leastSessionsPerHour * quietShare);
}

/** From the days before `today`, if enough of them are loaded and hold enough sessions. */
export function rhythmOf(own: Counts, others: Counts, today: number): Rhythm | undefined {
  const firstDay = Math.max(0, today - baselineDays);
  const loaded: number[] = [];
  for (let hour = firstDay * 24; hour < today * 24; hour++) if (!Number.isNaN(own[hour])) loaded.push(hour);
  if (loaded.length < leastBaselineHours) return undefined;
  const profile = profileOf(own, firstDay, today);
  if (sumOf(profile, (mean) => mean) < 24 * leastSessionsPerHour) return undefined;

  // The square root makes the variance of a Poisson count a quarter, whatever its mean (Anscombe).
  const residuals = Array.from({ length: Math.floor(loaded.length / dispersionHours) }, (_, block) => {
    const members = loaded.slice(block * dispersionHours, (block + 1) * dispersionHours);
    const usual = sumOf(members, (hour) => profile[hour % 24] ?? 0);
    return 4 * (Math.sqrt(sumOf(members, (hour) => own[hour] ?? 0) + 0.375) - Math.sqrt(usual + 0.375)) ** 2;
  });
  const { times, spans } = dispersionPrior;
  const dispersion = Math.max(1, (sumOf(residuals, Number) + times * spans) / (residuals.length + spans));
  return { own: profile, others: profileOf(others, firstDay, today), dispersion };
}
