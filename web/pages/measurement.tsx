import type { ComponentChildren, JSX } from 'preact';
import type { Explanation, Judgment } from '../../functions/queries/explanation.js';
import type { ControlRow, Endpoint } from '../../functions/queries/explanation-rows.js';
import { describeMechanism } from '../../rules/mechanisms.js';
import { siteOf } from '../../rules/targets.js';
import { apiHref, get } from '../api.js';
import { Empty, Facts, Heading, linkTo, Loaded, Section, Table, VerdictTag } from '../parts.js';
import { countryName, number, placeOf, readableTime, VERDICT_WORDS } from '../words.js';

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
function EndpointTable({ endpoints, control }: Explanation): JSX.Element {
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

function JudgmentSection({ judgment }: { readonly judgment: Judgment }): JSX.Element {
  const { target, findings, layers, earlier, rule_set, fingerprints_snapshot } = judgment;
  const rows =
    findings.length > 0
      ? findings.map(({ layer, hostname, address, port, failure, rules: [winner, ...others] }) => [
          layer.toUpperCase(),
          <>
            {hostname}
            <div class="note">
              {placeOf(address, port)} {failure}
            </div>
          </>,
          <>
            <code>{winner?.id}</code>
            <div>{winner?.description}</div>
          </>,
          others.map(({ id, description }) => (
            <div>
              <code title={description}>{id}</code>
            </div>
          )),
        ])
      : layers.map(({ layer, failure, rule, blocked, down, ok }) => [
          layer.toUpperCase(),
          failure,
          <code>{rule.id}</code>,
          `blocked ${blocked}, down ${down}, ok ${ok}`,
        ]);
  return (
    <Section
      title={`Rules that fired for ${target}`}
      note={
        rule_set
          ? `Rule set ${rule_set}; fingerprints ${fingerprints_snapshot || 'not loaded'}.`
          : 'This row was imported, so its verdict comes from its scores alone.'
      }
    >
      <Table
        label={`Rules for ${target}`}
        head={['Layer', 'Endpoint', 'Deciding rule', findings.length > 0 ? 'Also matched' : 'Scores']}
        rows={rows}
      />
      {earlier.map((old) => (
        <p class="note">
          Earlier verdict: {old.verdict} {old.mechanism}, by rule set {old.rule_set || 'none'} and fingerprints{' '}
          {old.fingerprints_snapshot || 'none'}.
        </p>
      ))}
    </Section>
  );
}

function MeasurementView(explanation: Explanation): JSX.Element {
  const { measurement_uid, input, test_name, probe_cc, probe_asn, judgments } = explanation;
  return (
    <>
      <Heading kicker="Measurement" title={input || test_name}>
        {judgments.map(({ target, verdict, mechanism, failed_hostname, cell }) => (
          <p class="lede">
            <VerdictTag verdict={verdict} /> <a href={linkTo('sites', siteOf(target))}>{target}</a>
            {mechanism &&
              `: ${describeMechanism(mechanism)}${failed_hostname && failed_hostname !== target ? `, at ${failed_hostname}` : ''}`}
            .{' '}
            <span class="note">
              On this network in this hour, {cell.n_blocked} of {cell.n_conclusive} conclusive measurements met
              interference. Together: {VERDICT_WORDS[cell.verdict].toLowerCase()}.
            </span>
          </p>
        ))}
        {judgments.length === 0 && (
          <Empty>It has no verdict: it has no endpoints, or its hour has not been scored yet.</Empty>
        )}
      </Heading>
      <Facts
        items={{
          Started: readableTime(explanation.measurement_start_time),
          Country: <a href={linkTo('countries', probe_cc)}>{countryName(probe_cc)}</a>,
          Network: `AS${probe_asn}`,
          Test: `${test_name} ${explanation.test_version}`,
          Software: `${explanation.software_name} ${explanation.software_version}`.trim(),
          'Raw data': (
            <>
              <a href={`https://explorer.ooni.org/m/${encodeURIComponent(measurement_uid)}`}>OONI Explorer</a> ·{' '}
              <a href={apiHref('observations', { measurement_uid })}>JSON</a>
            </>
          ),
        }}
      />
      <Section
        title="Endpoints beside the control"
        note="The control is OONI’s test helper, which tried the same site from an unfiltered network."
      >
        <EndpointTable {...explanation} />
      </Section>
      {judgments.map((judgment) => (
        <JudgmentSection judgment={judgment} />
      ))}
      <p class="note">{measurement_uid}</p>
    </>
  );
}

export function MeasurementPage({ uid }: { readonly uid: string }): JSX.Element {
  return (
    <Loaded isPage load={() => get<Explanation>(`measurements/${encodeURIComponent(uid)}/explanation`)}>
      {(explanation) => <MeasurementView {...explanation} />}
    </Loaded>
  );
}
