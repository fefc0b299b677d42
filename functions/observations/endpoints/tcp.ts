import { type Fields, fields, flag, number } from '../measurement/values.js';
import { endpointAt, hostnameOf } from './addresses.js';
import { failureOf } from './failures.js';
import { type Operation, operationOf } from './operation.js';

export function readConnect(connect: Fields): Operation {
  const status = fields(connect.status);
  const tcp_failure = failureOf(status.failure);
  return operationOf(connect, endpointAt(connect.ip, connect.port), {
    tcp_failure,
    tcp_success: flag(status.success) ?? (tcp_failure === null ? null : 0),
    tcp_t: number(connect.t),
  });
}

/** Old probes took a CNAME for an address too, and so connected a second time to one of those that they had tried. */
export function withoutAliases(connects: readonly Operation[], answers: readonly Operation[]): Operation[] {
  const aliases = new Set(
    answers.map(({ columns }) => (columns.dns_answer_type === 'CNAME' ? hostnameOf(columns.dns_answer) : null)),
  );
  return connects.filter(({ name }) => name === null || !aliases.has(name));
}
