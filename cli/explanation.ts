import type { ControlRow, Endpoint } from '../functions/queries/explanation-rows.js';
import type { Explanation, RuleMatch, Judgment } from '../functions/queries/explanation.js';
import { bodySize, clipped, placeOf } from '../functions/queries/words.js';
import { printTable } from './table.js';
import { print } from './terminal.js';

const LONGEST_CELL = 48;

function cellOf(...parts: readonly (string | number | null | false)[]): string {
  return clipped(parts.filter(Boolean).join(' '), LONGEST_CELL);
}

function outcome(failure: string | null, worked: unknown): string {
  return cellOf(failure ?? (worked ? 'ok' : ''));
}

function response(row: Endpoint | ControlRow): string {
  const { http_response_status_code: status, http_title: title } = row;
  return cellOf(
    status !== null && status > 0 && `${status}, ${bodySize(row)}`,
    row.http_failure,
    title && `"${title}"`,
  );
}

function printRuleMatch({ layer, depth, hostname, address, port, failure, rules, fingerprints }: RuleMatch): void {
  const seen = [hostname, placeOf(address, port), depth > 0 && `(redirect ${depth})`, failure].filter(Boolean);
  print(`  ${layer.padEnd(4)} ${seen.join(' ')}`);
  rules.forEach(({ id, description }, index) =>
    print(index === 0 ? `       * ${id}: ${description}` : `         ${id}`),
  );
  if (fingerprints.length > 0) print(`         fingerprints: ${fingerprints.join(', ')}`);
}

function printJudgment(judgment: Judgment): void {
  const { target, verdict, ooni_outcome, mechanism, reason, layers, findings, rule_set, earlier } = judgment;
  print();
  print(`${target}: ${verdict} (OONI's "${ooni_outcome}")`);
  if (reason) print(`${mechanism && `${mechanism}: `}${reason}`);
  printTable(
    ['Layer', 'Class', 'Blocked', 'Down', 'OK', 'Top rule', 'Failure'],
    layers.map((row) => [row.layer, row.class, row.blocked, row.down, row.ok, row.rule.id, cellOf(row.failure)]),
  );
  if (findings.length > 0) print('Rules that fired (* wins):');
  findings.forEach(printRuleMatch);
  const { cell } = judgment;
  const counts = `${cell.n_blocked} blocked of ${cell.n_conclusive} conclusive`;
  print(
    `On this network in this hour: ${[cell.verdict, cell.mechanism].join(' ').trim()} (${counts})${cell.witness && `, as in ${cell.witness}`}`,
  );
  if (rule_set === '') print('This row was imported, so its verdict comes from its scores alone.');
  else
    print(
      `Rule set ${rule_set}${judgment.is_current_rule_set ? '' : ', which is not the current one: see `oonipipe rescore`'}`,
    );
  for (const old of earlier) {
    const provenance = `rule set ${old.rule_set || 'none'}, fingerprints ${old.fingerprints_snapshot || 'none'}`;
    print(`Earlier (${old.scored_at ?? 'imported'}): ${[old.verdict, old.mechanism].join(' ').trim()}; ${provenance}`);
  }
}

function printEndpoints(endpoints: readonly Endpoint[]): void {
  print();
  print('What the probe saw');
  printTable(
    ['Host', 'Address', 'DNS', 'TCP', 'TLS', 'HTTP'],
    endpoints.map((row) => [
      cellOf(row.hostname),
      cellOf(placeOf(row.ip, row.port) || row.dns_answer),
      cellOf(row.dns_engine, row.dns_query_type, row.dns_failure),
      outcome(row.tcp_failure, row.tcp_success),
      row.target_protocol && row.tls_server_name === null && !row.tcp_failure && !row.http_request_url
        ? cellOf(row.target_protocol, row.target_failure ?? 'ok')
        : outcome(row.tls_failure, row.tls_server_name !== null),
      response(row),
    ]),
  );
}

function printControl({ control, control_remark, hour_control }: Explanation): void {
  print();
  print(control.length > 0 ? 'What its control saw' : control_remark);
  if (control.length > 0) {
    printTable(
      ['Address', 'DNS', 'TCP', 'TLS', 'HTTP'],
      control.map((row) => [
        cellOf(placeOf(row.ip, row.port)),
        outcome(row.dns_failure, row.dns_success),
        outcome(row.tcp_failure, row.tcp_success),
        outcome(row.tls_failure, row.tls_success),
        response(row),
      ]),
    );
  }
  if (hour_control.length === 0) return;
  print('All controls in its hour (worked / failed)');
  printTable(
    ['Host', 'DNS', 'TCP', 'TLS', 'Addresses'],
    hour_control.map((row) => [
      cellOf(row.hostname),
      ...(['dns', 'tcp', 'tls'] as const).map((layer) => `${row[`${layer}_ok`]} / ${row[`${layer}_failed`]}`),
      cellOf(...row.addresses),
    ]),
  );
}

export function printExplanation(explanation: Explanation): void {
  const { measurement_uid, test_name, input, probe_cc, probe_asn, judgments, endpoints, snapshots } = explanation;
  print(measurement_uid);
  print(
    `${test_name}${input ? ` of ${input}` : ''}, from AS${probe_asn} in ${probe_cc} at ${explanation.measurement_start_time}`,
  );
  judgments.forEach(printJudgment);
  if (explanation.remark) print(explanation.remark);
  for (const detail of explanation.tampering?.details ?? []) print(`  ${detail}`);
  for (const { snapshot_id, revision, valid_from } of snapshots) {
    print(`Fingerprints ${snapshot_id}: revision ${revision}, valid from ${valid_from}`);
  }
  if (snapshots.length === 0 && judgments.some(({ rule_set }) => rule_set !== '')) {
    print('No fingerprints were loaded, so no blockpage could be recognised.');
  }
  if (endpoints.length === 0) return;
  printEndpoints(endpoints);
  printControl(explanation);
}
