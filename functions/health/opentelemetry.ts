import type { Config } from '../platform/config-schema.js';
import type { CheckResult } from '../queries/health/checks.js';

/** Sends the results as OTLP gauges, if a collector is configured. */
export async function exportToCollector(results: readonly CheckResult[], { telemetry, aws }: Config): Promise<void> {
  if (telemetry.otlp_endpoint === undefined) return;
  const { OTLPMetricExporter } = await import('@opentelemetry/exporter-metrics-otlp-http');
  const { resourceFromAttributes } = await import('@opentelemetry/resources');
  const { MeterProvider, PeriodicExportingMetricReader } = await import('@opentelemetry/sdk-metrics');
  const exporter = new OTLPMetricExporter({
    url: telemetry.otlp_endpoint.replace(/(\/v1\/metrics)?\/?$/, '/v1/metrics'),
  });
  const reader = new PeriodicExportingMetricReader({ exporter });
  const provider = new MeterProvider({
    readers: [reader],
    resource: resourceFromAttributes({ 'service.name': aws.stack_name }),
  });
  const meter = provider.getMeter('oonipipe');
  for (const { name, ok, value, unit } of results) {
    meter.createGauge('oonipipe.check.failing').record(ok ? 0 : 1, { check: name });
    if (value !== null) meter.createGauge('oonipipe.check.value').record(value, { check: name, unit });
  }
  // Shutting down exports what was recorded.
  await provider.shutdown();
}
