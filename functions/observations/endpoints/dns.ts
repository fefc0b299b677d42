import { asNumber, type Fields, list, isFields, number, text } from '../measurement/values.js';
import { addressOf, hostnameOf } from './addresses.js';
import { failureOf } from './failures.js';
import { type Operation, operationOf, type WebRow } from './operation.js';

/** One operation for each answer of a query, or one for a query that has none. */
export function readQuery(query: Fields): Operation[] {
  const name = hostnameOf(query.hostname);
  const dns_query_type = text(query.query_type);
  const dns_failure = failureOf(query.failure);
  const dns_engine = text(query.engine);
  const dns_engine_resolver_address = text(query.resolver_address);
  const dns_t = number(query.t);
  const asked = (): WebRow => ({ dns_query_type, dns_failure, dns_engine, dns_engine_resolver_address, dns_t });
  const answers = list(query.answers).filter(isFields);
  if (answers.length === 0) return [operationOf(query, { ip: null, port: null, name }, asked())];

  return answers.map((answer) => {
    const written = text(answer.ipv4) || text(answer.ipv6) || text(answer.hostname);
    const ip = addressOf(written);
    const columns = asked();
    columns.dns_answer_type = text(answer.answer_type);
    columns.dns_answer = written?.includes(':') ? (ip ?? written) : written;
    columns.dns_answer_asn = asNumber(answer.asn);
    columns.dns_answer_as_org_name = text(answer.as_org_name) ?? '';
    return operationOf(query, { ip, port: null, name }, columns);
  });
}
