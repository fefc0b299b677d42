import { asNumber, type Fields, list, isFields, number, text, texts } from '../measurement/values.js';
import { addressOf, hostnameOf } from './addresses.js';
import { failureOf } from './failures.js';
import { type Operation, operationOf, type WebRow } from './operation.js';

/** YAML reports print their answers as Python objects, and list the addresses apart. */
function answersOf({ answers, addrs }: Fields): Fields[] {
  const structured = list(answers).filter(isFields);
  if (structured.length > 0) return structured;
  return texts(addrs).map((hostname) => {
    const ip = addressOf(hostname);
    return { hostname, answer_type: ip === null ? 'CNAME' : ip.includes(':') ? 'AAAA' : 'A' };
  });
}

/** One operation for each answer of a query, or one for a query that has none. */
export function readQuery(query: Fields): Operation[] {
  const name = hostnameOf(query.hostname ?? /^\[Query\(u?'([^']*)'/.exec(text(query.query) ?? '')?.[1]);
  const dns_query_type = text(query.query_type);
  const dns_failure = failureOf(query.failure);
  const dns_engine = text(query.engine);
  const dns_engine_resolver_address = text(query.resolver_address);
  const dns_t = number(query.t);
  const asked = (): WebRow => ({ dns_query_type, dns_failure, dns_engine, dns_engine_resolver_address, dns_t });
  const answers = answersOf(query);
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
