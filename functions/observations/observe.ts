import { EndpointReader } from './endpoints/endpoints.js';
import { locateAddresses, type SharedColumns, sharedColumns } from './enrichment/columns.js';
import type { Reference } from './enrichment/reference.js';
import { LIMITS, Rejection } from './limits.js';
import type { Copy } from './measurement/copy.js';
import type { Measurement } from './measurement/measurement.js';
import { scrubberOf } from './measurement/scrub.js';
import { isFields } from './measurement/values.js';
import type { Observations } from './nettests/nettest.js';
import { NETTESTS } from './nettests/registry.js';

export interface Observed extends Required<Observations> {
  readonly shared: SharedColumns;
}

function charactersOf(value: unknown): number {
  if (typeof value === 'string') return value.length;
  let characters = 0;
  if (Array.isArray(value)) for (const item of value) characters += charactersOf(item);
  else if (isFields(value)) for (const key in value) characters += charactersOf(value[key]);
  return characters;
}

/** Each row repeats its measurement's shared text, so a small measurement could otherwise expand to gigabytes. */
function checkSize(shared: SharedColumns, rows: readonly object[]): void {
  const characters = rows.reduce((sum, row) => sum + charactersOf(row), rows.length * charactersOf(shared));
  if (characters > LIMITS.rowCharacters)
    throw new Rejection('too_large', `Its rows would hold more than ${LIMITS.rowCharacters} characters`);
}

/** All the rows of one copy of a measurement, as a pure function of it and of the reference data. */
export function observe(measurement: Measurement, copy: Copy, reference: Reference): Observed {
  const { raw, bodies, test_name } = measurement;
  const nettest = NETTESTS.get(test_name);
  if (nettest && !isFields(raw.test_keys))
    throw new Rejection('no_test_keys', 'It has no test_keys, so it observed nothing');
  const endpoints = new EndpointReader({ bodies, matcher: reference.matcher });
  const { web = [], control = [], middlebox = [] } = nettest?.(measurement, endpoints) ?? {};
  const shared = sharedColumns(measurement, copy, reference);
  checkSize(shared, [...web, ...control, ...middlebox]);

  const scrub = scrubberOf(measurement);
  web.forEach((row, at) => (scrub(row).observation_idx ??= at + 1));
  control.forEach((row, at) => (scrub(row).observation_idx = at));
  middlebox.forEach((row) => (scrub(row).observation_idx = 1));
  locateAddresses([...web, ...control], reference.netinfo);

  return { shared: scrub(shared), web, control, middlebox };
}
