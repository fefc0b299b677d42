export const METRIC_NAMESPACE = 'oonipipe';

/** Each check has two metrics: its value under its own name, and this one, which is 1 while it fails and else 0. */
export function failingMetric(check: string): string {
  return `${check}-failing`;
}
