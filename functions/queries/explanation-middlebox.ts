import type { ObsHttpMiddleboxRow } from '../platform/rows/observations.js';

const REQUESTS = [0, 1, 2, 3, 4] as const;

export const MIDDLEBOX_COLUMNS = [
  ...REQUESTS.flatMap((at) => [`hirl_sent_${at}`, `hirl_received_${at}`] as const),
  'hirl_failure',
  'hfm_diff',
  'hfm_failure',
] as const;

export type MiddleboxRow = Pick<ObsHttpMiddleboxRow, (typeof MIDDLEBOX_COLUMNS)[number]>;

/** Whether something between the probe and the helper changed what was sent. That need not be a censor. */
export interface Tampering {
  /** Null if the test failed before it could tell. */
  readonly seen: boolean | null;
  /** What changed, or why it could not tell. */
  readonly details: readonly string[];
}

const LONGEST_QUOTE = 80;

function quoted(text: string): string {
  return JSON.stringify(text.slice(0, LONGEST_QUOTE));
}

function ofHeaders(difference: string): string[] {
  // A long one was cut when it was stored.
  if (!difference.endsWith('}')) return [difference];
  const {
    replaced,
    removed = [],
    added = [],
  } = JSON.parse(difference) as { replaced?: true; removed?: string[]; added?: string[] };
  if (replaced) return ["The reply was not the helper's echo."];
  return [
    ...removed.map((line) => `Did not arrive: ${quoted(line)}`),
    ...added.map((line) => `Arrived, but was not sent: ${quoted(line)}`),
  ];
}

/** Tier 1 keeps only the requests whose echo differed. */
export function tamperingOf(row: MiddleboxRow): Tampering {
  if (row.hfm_diff !== null) return { seen: true, details: ofHeaders(row.hfm_diff) };
  const changed = REQUESTS.flatMap((at) => {
    const [sent, received] = [row[`hirl_sent_${at}`], row[`hirl_received_${at}`]];
    return sent === null ? [] : [{ sent, received }];
  });
  const details = changed.map(
    ({ sent, received }) => `Sent ${quoted(sent)}, and got ${received ? quoted(received) : 'nothing'} back.`,
  );
  if (changed.some(({ received }) => received)) return { seen: true, details };
  const failure = row.hirl_failure ?? row.hfm_failure;
  if (failure !== null) return { seen: null, details: [`The test failed: ${failure}`] };
  if (changed.length === REQUESTS.length) return { seen: null, details: ['The helper answered no request.'] };
  return { seen: changed.length > 0, details };
}
