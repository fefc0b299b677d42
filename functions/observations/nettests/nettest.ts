import type { ObsHttpMiddleboxRow, ObsWebCtrlRow } from '../../platform/rows/observations.js';
import type { Seconds } from '../../platform/time.js';
import type { EndpointReader } from '../endpoints/endpoints.js';
import type { WebRow } from '../endpoints/operation.js';
import type { Measurement } from '../measurement/measurement.js';
import { type Fields, fields } from '../measurement/values.js';

export type ControlRow = Partial<ObsWebCtrlRow<Seconds>>;
export type MiddleboxRow = Partial<ObsHttpMiddleboxRow<Seconds>>;

export interface Observations {
  readonly web?: WebRow[];
  readonly control?: ControlRow[];
  readonly middlebox?: MiddleboxRow[];
}

/** Gives the columns that are particular to each row. Those of the measurement, and AS data, are added afterwards. */
export type Nettest = (measurement: Measurement, endpoints: EndpointReader) => Observations;

/** Sets these columns on every row. */
export function marked(rows: WebRow[], columns: WebRow): WebRow[] {
  return rows.map((row) => Object.assign(row, columns));
}

/** Gives each row the target of the first pattern that matches its hostname. */
export function withTargets(rows: WebRow[], targets: Readonly<Record<string, RegExp>>): WebRow[] {
  const patterns = Object.entries(targets);
  for (const row of rows) row.target_id = patterns.find(([, pattern]) => pattern.test(row.hostname ?? ''))?.[0] ?? null;
  return rows;
}

/** The entries of a map of groups, sorted, since the keys of a JSON object have no order. A list keeps its own. */
export function groupsOf(value: unknown): [string, Fields][] {
  if (Array.isArray(value)) return value.map((group, at) => [String(at), fields(group)]);
  return Object.keys(fields(value))
    .sort()
    .map((name) => [name, fields(fields(value)[name])]);
}
