import { Gauge, Registry } from 'prom-client';
import type { CheckResult } from './checks.js';

export const PROMETHEUS_CONTENT_TYPE: string = Registry.PROMETHEUS_CONTENT_TYPE;

export function prometheusText(results: readonly CheckResult[]): Promise<string> {
  const registry = new Registry();
  const registers = [registry];
  const failing = new Gauge({
    name: 'oonipipe_check_failing',
    help: '1 while a health check fails',
    labelNames: ['check'],
    registers,
  });
  const values = new Gauge({
    name: 'oonipipe_check_value',
    help: 'What a health check measured',
    labelNames: ['check', 'unit'],
    registers,
  });
  for (const { name, ok, value, unit } of results) {
    failing.set({ check: name }, ok ? 0 : 1);
    if (value !== null) values.set({ check: name, unit }, value);
  }
  return registry.metrics();
}
