// Scores tier 2 against labels of single measurements.
import { sumBy } from 'es-toolkit';
import { Conditions } from '../../functions/api/conditions.js';
import { sql } from '../../functions/platform/assets.js';
import { groupBy, setOf } from '../../functions/platform/collections.js';
import type { Database } from '../../functions/platform/database/database.js';
import { fromIso, HOUR, type Seconds, startOfHour, toIso } from '../../functions/platform/time.js';
import { BY_SEVERITY, INTERFERENCE, type Verdict } from '../../rules/verdicts.js';
import type { MeasurementLabel } from './labels.js';
import { isAdjudicated } from './weights.js';

export interface MeasurementScore {
  readonly label: MeasurementLabel;
  /** The most severe verdict among its targets. */
  readonly verdict: Verdict | undefined;
  readonly result: 'found' | 'missed' | 'false alarm' | 'cleared' | 'not loaded' | 'no label';
}

/** A verdict of `insufficient` counts as not blocked, as a reader would take it. */
function resultOf(labelled: MeasurementLabel, verdict: Verdict | undefined): MeasurementScore['result'] {
  const { label } = labelled;
  if (!isAdjudicated(labelled)) return 'no label';
  if (verdict === undefined) return 'not loaded';
  if (INTERFERENCE.includes(verdict)) return label === 'blocked' ? 'found' : 'false alarm';
  return label === 'blocked' ? 'missed' : 'cleared';
}

export async function scoreMeasurements(
  db: Database,
  labels: readonly MeasurementLabel[],
): Promise<MeasurementScore[]> {
  if (labels.length === 0) return [];
  const uids = labels.map(({ measurement_uid }) => measurement_uid);
  const where = new Conditions().withUids(uids);
  const owners = sql('queries/uid_owners', { uids: where.bind(uids, 'Array(String)') });
  const rows = await db.query<{ uid: string; verdict: Verdict }>(
    sql('queries/labelled_verdicts', { owners, where: String(where) }),
    where.params,
  );
  const parts = groupBy(rows, ({ uid }) => uid);
  return labels.map((label) => {
    const own = parts.get(label.measurement_uid) ?? [];
    const verdict = BY_SEVERITY.findLast((each) => own.some((row) => row.verdict === each)) || undefined;
    return { label, verdict, result: resultOf(label, verdict) };
  });
}

export interface Rate {
  readonly right: number;
  readonly of: number;
  /** Null if none of them has a weight. */
  readonly weighted: number | null;
}

function rateOf(scores: readonly MeasurementScore[], right: string, wrong: string): Rate {
  const [good = [], bad = []] = [right, wrong].map((name) => scores.filter(({ result }) => result === name));
  const weigh = (own: readonly MeasurementScore[]): number => sumBy(own, ({ label }) => label.sampling_weight ?? 0);
  const whole = weigh(good) + weigh(bad);
  return { right: good.length, of: good.length + bad.length, weighted: whole > 0 ? weigh(good) / whole : null };
}

/** Each label stands for as many measurements as its weight, since anomalies are sampled far more often than they occur. */
export function ratesOf(scores: readonly MeasurementScore[]): Record<'sensitivity' | 'specificity', Rate> {
  return { sensitivity: rateOf(scores, 'found', 'missed'), specificity: rateOf(scores, 'cleared', 'false alarm') };
}

/** A collector's uid begins with the time of arrival, by which the archive is keyed. */
function arrivalOf({ measurement_uid, observed_at }: MeasurementLabel): Seconds | undefined {
  const time = fromIso(measurement_uid.replace(/^(\d{4})(\d\d)(\d\d)(\d\d)\d{4}\..*/s, '$1-$2-$3T$4:00:00Z'));
  return /^\d{14}\./.test(measurement_uid) && time > 0 ? time : (observed_at ?? undefined);
}

/** The commands that load the hours of those that are missing. */
export function commandsForMeasurements(scores: readonly MeasurementScore[]): string[] {
  return setOf(
    scores.flatMap(({ label, result }) => {
      const arrival = arrivalOf(label);
      if (result !== 'not loaded' || arrival === undefined) return [];
      const [from, to] = [0, HOUR].map((later) => toIso(startOfHour(arrival) + later).slice(0, 13));
      const country = label.probe_cc ? ` --cc ${label.probe_cc}` : '';
      // The name comes from a file and ends up in a shell command, so it is validated.
      const test = /^\w+$/.test(label.test_name ?? '') ? ` --test-name ${label.test_name}` : '';
      return `oonipipe run --archive --from ${from} --to ${to}${country}${test}`;
    }),
  );
}
