import { failureOf } from '../endpoints/failures.js';
import { hasNoName } from '../endpoints/merge.js';
import type { WebRow } from '../endpoints/operation.js';
import { fields, list } from '../measurement/values.js';
import type { Nettest } from './nettest.js';
import { UNSPECIFIED_FAILURE } from './tunnel.js';

const TRANSPORTS = ['obfs4', 'openvpn'];

function statusRow(part: string, status: unknown, failure: string | null = null): WebRow[] {
  if (status !== 'ok' && status !== 'blocked' && failure === null) return [];
  const target_failure = status === 'ok' ? null : (failure ?? UNSPECIFIED_FAILURE);
  return [{ target_id: `riseupvpn/${part}`, target_protocol: 'riseupvpn', target_failure }];
}

/** The API is reached by name, and the gateways by address. Only the summary tells how each transport fared. */
export const riseupvpn: Nettest = ({ keys }, endpoints) => {
  const web = endpoints.read(keys);
  for (const row of web) row.target_id = hasNoName(row) ? 'riseupvpn/gateways' : 'riseupvpn/api';
  const apiFailure = failureOf(keys.api_failure ?? list(keys.api_failures)[0]);
  if (web.every(hasNoName)) web.push(...statusRow('api', keys.api_status, apiFailure));
  return { web: [...web, ...TRANSPORTS.flatMap((name) => statusRow(name, fields(keys.transport_status)[name]))] };
};
