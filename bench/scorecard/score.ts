import { DAY, HOUR, type Seconds } from '../../functions/platform/time.js';
import type { Planted } from './scenario.js';

export interface Alert {
  readonly kind: string;
  readonly probe_cc: string;
  readonly targets: readonly string[];
  readonly detected_at: Seconds;
  readonly ended_at?: Seconds | null;
}

export interface Finding {
  readonly name: string;
  readonly alerts: number;
  readonly delayHours?: number;
  /** How far the estimated end is from the true one. Infinity if one of the two has none. */
  readonly endErrorHours?: number;
}

export interface Score {
  readonly findings: readonly Finding[];
  readonly falseAlerts: readonly Alert[];
}

/** An alert is true if it comes during the event or within a day after, and names only what was blocked. */
function isAbout(alert: Alert, { kind, probe_cc, targets, range }: Planted): boolean {
  return (
    alert.kind === kind &&
    alert.probe_cc === probe_cc &&
    alert.targets.every((target) => targets.includes(target)) &&
    alert.detected_at > range.from &&
    alert.detected_at <= range.to + DAY
  );
}

export function scoreAlerts(alerts: readonly Alert[], planted: readonly Planted[]): Score {
  const events = planted.filter(({ kind }) => kind === 'blocking' || kind === 'shutdown');
  const findings = events.map((event): Finding => {
    const own = alerts.filter((alert) => isAbout(alert, event)).sort((a, b) => a.detected_at - b.detected_at);
    const [first] = own;
    if (!first) return { name: event.name, alerts: 0 };
    const end = first.ended_at ?? Infinity;
    return {
      name: event.name,
      alerts: own.length,
      delayHours: (first.detected_at - event.range.from) / HOUR,
      endErrorHours: end === event.range.to ? 0 : Math.abs(end - event.range.to) / HOUR,
    };
  });
  return { findings, falseAlerts: alerts.filter((alert) => !events.some((event) => isAbout(alert, event))) };
}

export function median(values: readonly (number | undefined)[]): number {
  const sorted = values.filter((value) => value !== undefined).sort((a, b) => a - b);
  return ((sorted[(sorted.length - 1) >> 1] ?? NaN) + (sorted[sorted.length >> 1] ?? NaN)) / 2;
}

export function summarise(scores: readonly Score[]): {
  events: number;
  found: number;
  delayHours: number;
  alertsPerEvent: number;
  falseAlerts: number;
} {
  const findings = scores.flatMap((score) => score.findings);
  const found = findings.filter(({ alerts }) => alerts > 0);
  return {
    events: findings.length,
    found: found.length,
    delayHours: median(found.map(({ delayHours }) => delayHours)),
    alertsPerEvent: found.reduce((sum, { alerts }) => sum + alerts, 0) / found.length,
    falseAlerts: scores.flatMap(({ falseAlerts }) => falseAlerts).length,
  };
}
