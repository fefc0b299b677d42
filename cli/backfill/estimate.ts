import type { ScopeSize } from '../../functions/observations/listing/measure.js';
import { BATCHES_AT_ONCE } from '../../functions/platform/workflows.js';

/** Compressed megabytes that one core takes through tier 1 in a second: the ingest benchmark's rate, rounded down. */
const MEGABYTES_PER_SECOND = 10;
const FUNCTION_GIGABYTES = 1769 / 1024;

/** List prices in US dollars, eu-central-1: ARM Lambda by the GB-second, and Step Functions by the transition. */
const PER_GIGABYTE_SECOND = 0.0000133334;
const PER_TRANSITION = 0.000025;
const TRANSITIONS_PER_DAY = 300;
/** Planning and scoring hold smaller functions for less time than ingestion. */
const OTHER_FUNCTIONS = 1.15;

export interface Estimate {
  readonly hours: number;
  readonly dollars: number;
}

/** What Lambda and Step Functions would charge. ClickHouse, and traffic to it or through a NAT gateway, are extra. */
export function estimate(
  { bytes }: ScopeSize,
  { days, daysAtOnce }: { readonly days: number; readonly daysAtOnce: number },
): Estimate {
  const seconds = bytes / 1e6 / MEGABYTES_PER_SECOND;
  return {
    hours: seconds / 3600 / (BATCHES_AT_ONCE * Math.min(days, daysAtOnce)),
    dollars:
      seconds * FUNCTION_GIGABYTES * PER_GIGABYTE_SECOND * OTHER_FUNCTIONS +
      days * TRANSITIONS_PER_DAY * PER_TRANSITION,
  };
}
