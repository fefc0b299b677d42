import { Metrics, MetricUnit } from '@aws-lambda-powertools/metrics';
import type { CheckResult } from '../queries/health/checks.js';
import { failingMetric, METRIC_NAMESPACE } from '../queries/health/metrics.js';

/** CloudWatch takes these from the function's log, so no permission is needed. */
export function publishToCloudWatch(results: readonly CheckResult[], serviceName: string): void {
  const metrics = new Metrics({ namespace: METRIC_NAMESPACE, serviceName });
  for (const { name, ok, value } of results) {
    metrics.addMetric(failingMetric(name), MetricUnit.Count, ok ? 0 : 1);
    if (value !== null) metrics.addMetric(name, MetricUnit.NoUnit, value);
  }
  metrics.publishStoredMetrics();
}
