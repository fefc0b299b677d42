import type { ScopeSize } from '../../functions/observations/listing/measure.js';
import { BATCHES_AT_ONCE } from '../../functions/platform/workflows.js';

interface Stage {
  /** Compressed megabytes of archive that one function gets through in a second: the benchmarks' rate, rounded down. */
  readonly megabytesPerSecond: number;
  /** The memory that is paid for meanwhile, in gigabytes. */
  readonly memory: number;
  /** How many functions run concurrently, given the number of concurrent days. */
  atOnce(days: number): number;
}

const ONE_CORE = 1769 / 1024;

const STAGES = {
  reading: { megabytesPerSecond: 10, memory: ONE_CORE, atOnce: (days) => days * BATCHES_AT_ONCE },
  // ClickHouse does this work, while the functions of scoring and of the quality check wait for it.
  scoring: { megabytesPerSecond: 75, memory: 1, atOnce: (days) => days },
  // Each day starts from the one before it, and waits for all days to be scored.
  // A day of the whole world is 31 GB of archive, and takes about 170 CPU-seconds, in several batches of countries.
  detection: { megabytesPerSecond: 180, memory: ONE_CORE, atOnce: () => 4 },
} satisfies Record<string, Stage>;

/** List prices in US dollars, eu-central-1: ARM Lambda by the GB-second, and Step Functions by the transition. */
const PER_GIGABYTE_SECOND = 0.0000133334;
const PER_TRANSITION = 0.000025;
const TRANSITIONS_PER_DAY = 300;
/** What real measurements take in ClickHouse over all tiers, for each compressed byte of the archive. */
const STORED_SHARE = 0.042;

export interface Estimate {
  readonly hours: Readonly<Record<keyof typeof STAGES, number>>;
  readonly dollars: number;
  readonly storedBytes: number;
}

export interface Extent {
  readonly days: number;
  readonly daysAtOnce: number;
  readonly tiers: readonly number[];
}

/** What Lambda and Step Functions would charge. ClickHouse, and traffic to it or through a NAT gateway, are extra. */
export function estimate({ bytes }: ScopeSize, { days, daysAtOnce, tiers }: Extent): Estimate {
  const isWanted = {
    reading: tiers.includes(1),
    scoring: tiers.includes(2),
    detection: tiers.some((tier) => tier > 2),
  };
  const hours = { reading: 0, scoring: 0, detection: 0 };
  let dollars = days * TRANSITIONS_PER_DAY * PER_TRANSITION;
  for (const name of (Object.keys(STAGES) as (keyof typeof STAGES)[]).filter((each) => isWanted[each])) {
    const { megabytesPerSecond, memory, atOnce }: Stage = STAGES[name];
    const seconds = bytes / 1e6 / megabytesPerSecond;
    hours[name] = seconds / 3600 / atOnce(Math.min(days, daysAtOnce));
    dollars += seconds * memory * PER_GIGABYTE_SECOND;
  }
  return { hours, dollars, storedBytes: bytes * STORED_SHARE };
}
