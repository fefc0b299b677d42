import type { Database } from '../../functions/platform/database/database.js';
import { HOUR, type Seconds } from '../../functions/platform/time.js';
import type { Alert } from './score.js';

/** The slack is half the distance between the two levels, and the threshold about four hours of total blocking. */
const SLACK = 0.35;
const THRESHOLD = 1.75;

const HOURLY_MEDIANS = `
  SELECT probe_cc, target, arraySort(groupArray((hour, score))) AS scores
  FROM (
    SELECT probe_cc, probe_asn, target, signal.1 AS name, toUInt32(toStartOfHour(measurement_start_time)) AS hour,
      quantileExact(0.5)(signal.2) AS score
    FROM analysis_web_measurement FINAL
    ARRAY JOIN [
      (if(resolver_asn = probe_asn, 'dns_isp', 'dns_other'), dns_blocked), ('tcp', tcp_blocked), ('tls', tls_blocked), ('http', http_blocked)
    ] AS signal
    GROUP BY ALL
  )
  GROUP BY probe_cc, probe_asn, target, name`;

/** A plain two-sided CUSUM on the hourly median score of each network, target and layer. Each rise is an alert. */
export async function baselineAlerts(db: Database): Promise<Alert[]> {
  const alerts: Alert[] = [];
  for (const { probe_cc, target, scores } of await db.query<{
    probe_cc: string;
    target: string;
    scores: [Seconds, number][];
  }>(HOURLY_MEDIANS)) {
    let isBlocked = (scores[0]?.[1] ?? 0) > 0.5;
    let sum = 0;
    for (const [hour, score] of scores) {
      sum = Math.max(0, sum + (isBlocked ? SLACK - score : score - SLACK));
      if (sum < THRESHOLD) continue;
      if (!isBlocked) alerts.push({ kind: 'blocking', probe_cc, targets: [target], detected_at: hour + HOUR });
      [isBlocked, sum] = [!isBlocked, 0];
    }
  }
  return alerts;
}
