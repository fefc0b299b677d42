import type { ComponentChildren, JSX } from 'preact';
import type { Explanation } from '../../functions/queries/explanation.js';
import type { ControlRow, Endpoint } from '../../functions/queries/explanation-rows.js';
import { number, placeOf } from '../words.js';
import { Table } from './table.js';

function step(name: string, failure: string | null, success: string | false): ComponentChildren {
  if (!failure && !success) return null;
  return (
    <div class={failure ? 'step failed' : 'step'}>
      <b>{name}</b> {[success, failure].filter(Boolean).join('; ')}
    </div>
  );
}

function page({
  http_response_status_code: status,
  http_response_body_length: length,
  http_title: title,
}: Endpoint | ControlRow): string | false {
  return (
    status !== null &&
    status > 0 &&
    `${status}, ${number(Math.max(0, length ?? 0))} bytes${title ? `, “${title}”` : ''}`
  );
}

function probeSaw(row: Endpoint): ComponentChildren[] {
  const issuer = row.tls_end_entity_certificate_issuer_common_name;
  return [
    step('DNS', row.dns_failure, row.dns_answer !== null && `answer from ${row.dns_engine}`),
    step('TCP', row.tcp_failure, row.tcp_success === 1 && 'connected'),
    step(
      'TLS',
      row.tls_failure,
      row.tls_server_name !== null && !row.tls_failure && `handshake done${issuer ? `, issued by ${issuer}` : ''}`,
    ),
    step('HTTP', row.http_failure, page(row)),
    step('Location', null, row.http_response_header_location ?? false),
    step('Fingerprints', row.http_fingerprints.join(', '), false),
    step(
      row.target_protocol ?? '',
      row.target_failure,
      row.target_protocol !== null && !row.target_failure && 'worked',
    ),
  ];
}

function controlSaw(row: ControlRow): ComponentChildren[] {
  return [
    step('DNS', row.dns_failure, row.dns_success === 1 && 'answer'),
    step('TCP', row.tcp_failure, row.tcp_success === 1 && 'connected'),
    step('TLS', row.tls_failure, row.tls_success === 1 && 'handshake done'),
    step('HTTP', row.http_failure, page(row)),
  ];
}

/** A row for each endpoint with the control's view of the same one, then what only the control saw. */
export function EndpointTable({ endpoints, control }: Explanation): JSX.Element {
  const absent = (text: string): JSX.Element => <span class="note">{text}</span>;
  const twinsOf = (row: Endpoint): ControlRow[] =>
    control.filter((other) =>
      other.http_request_url
        ? other.http_request_url === row.http_request_url
        : other.ip === row.ip && (!row.port || !other.port || other.port === row.port),
    );
  const matched = new Set(endpoints.flatMap(twinsOf));
  const rows = [
    ...endpoints.map((row) => [
      <>
        {row.http_request_url ?? row.hostname}
        <div class="note">
          {placeOf(row.ip, row.port) || row.dns_answer}
          {row.redirect_depth ? ` (redirect ${row.redirect_depth})` : ''}
        </div>
      </>,
      probeSaw(row),
      twinsOf(row).length > 0 ? twinsOf(row).map(controlSaw) : absent(control.length > 0 ? 'Not seen' : 'No control'),
    ]),
    ...control
      .filter((row) => !matched.has(row))
      .map((row) => [
        <>
          {row.http_request_url ?? row.hostname}
          <div class="note">{placeOf(row.ip, row.port)}</div>
        </>,
        absent('Not seen'),
        controlSaw(row),
      ]),
  ];
  return (
    <Table
      label="Endpoints"
      head={['Endpoint', 'The probe saw', 'The control saw']}
      rows={rows}
      empty="Its endpoints are not stored: it has none, or its judgment was imported."
    />
  );
}
