import type { JSX } from 'preact';
import { groupBy } from '../../functions/platform/collections.js';
import type { Explanation } from '../../functions/queries/explanation.js';
import type { ControlRow, Endpoint } from '../../functions/queries/explanation-rows.js';
import { hasFailed, type Pair, pairsOf } from '../pairing.js';
import { number, placeOf, shortList } from '../words.js';
import { Disclosure } from './disclosure.js';
import { Section } from './layout.js';
import { type Step, step, Steps } from './steps.js';
import { Table } from './table.js';

/** With more endpoints than this, those with identical results share a row. */
const FEW = 8;
const ROWS_SHOWN = 20;

function probeSaw(row: Endpoint): Step[] {
  const {
    tls_end_entity_certificate_issuer_common_name: issuer,
    tls_server_name: name,
    tls_outer_server_name: outer,
  } = row;
  const isAlias = row.ip === null && row.dns_answer !== null;
  const sent = outer || name;
  return [
    ...step(
      'DNS',
      row.dns_failure,
      row.dns_answer !== null && `${isAlias ? 'alias' : 'answer'}${row.dns_engine ? ` from ${row.dns_engine}` : ''}`,
    ),
    ...step(
      'TCP',
      row.tcp_failure,
      row.tcp_success === 1 && (row.ip_is_bogon ? 'connected, but not to a public address' : 'connected'),
    ),
    ...step('SNI', null, sent),
    ...step(
      'TLS',
      row.tls_failure,
      name !== null && !row.tls_failure && `handshake done${issuer ? `, issued by ${issuer}` : ''}`,
    ),
    ...step(
      row.target_protocol ?? '',
      row.target_failure,
      row.target_protocol !== null && !row.target_failure && 'worked',
    ),
  ];
}

function controlSaw({ address, control }: Pair): Step[] {
  const answers = [...new Set(control.map(({ ip }) => ip))].filter(Boolean).join(', ');
  return control.flatMap((row: ControlRow) => [
    ...step('DNS', row.dns_failure, row.dns_success === 1 && (address ? 'answer' : answers)),
    ...(address ? step('TCP', row.tcp_failure, row.tcp_success === 1 && 'connected') : []),
    ...(address ? step('TLS', row.tls_failure, row.tls_success === 1 && 'handshake done') : []),
  ]);
}

export interface Place {
  readonly hostname: string;
  readonly address: string;
  readonly port: number | null;
}

/**
 * One endpoint by name, or several in a disclosure. `of` keeps its stored name distinct from other disclosures of the
 * same endpoints.
 */
export function Places({ places, of }: { readonly places: readonly Place[]; readonly of: string }): JSX.Element {
  const distinct = [
    ...new Map(places.map((place) => [`${place.hostname} ${placeOf(place.address, place.port)}`, place])).values(),
  ];
  const lines = distinct.map(({ hostname, address, port }) => (
    <div>
      {hostname}
      <div class="note">{placeOf(address, port)}</div>
    </div>
  ));
  if (lines.length === 1) return <>{lines}</>;
  const names = [...new Set(distinct.map(({ hostname, address }) => hostname || address))];
  const addresses = [...new Set(distinct.map(({ address, port }) => placeOf(address, port)))].filter(Boolean);
  return (
    <Disclosure
      name={`${of} ${names[0]} ${addresses[0]}`}
      summary={
        <>
          {shortList(names, 1)}
          <div class="note">{shortList(addresses, 2)}</div>
        </>
      }
    >
      {lines}
    </Disclosure>
  );
}

/** Each lookup and connection, beside the control's result for it. In a long list, the failures come first. */
export function Endpoints({ endpoints, control }: Explanation): JSX.Element | null {
  const pairs = pairsOf(endpoints, control);
  if (pairs.length === 0) return null;
  const seen = pairs.map((pair) => ({ pair, probe: pair.probe.flatMap(probeSaw), control: controlSaw(pair) }));
  const failsFirst = seen.toSorted(
    (a, b) => Number(b.pair.probe.some(hasFailed)) - Number(a.pair.probe.some(hasFailed)),
  );
  const groups =
    seen.length > FEW
      ? [...groupBy(failsFirst, ({ probe, control }) => JSON.stringify([probe, control])).values()]
      : seen.map((each) => [each]);
  const columns = control.length > 0 ? 3 : 2;
  const rows = groups.map((group) => [
    <Places of="Endpoints" places={group.map(({ pair }) => pair)} />,
    <Steps steps={group[0]?.probe ?? []} otherwise="Not given this address" />,
    <Steps steps={group[0]?.control ?? []} otherwise="Not tried" />,
  ]);
  return (
    <Section
      title="Lookups and connections"
      note={`SNI is the name that the probe sent in its handshake. ${control.length > 0 ? 'The control is a server of OONI’s, which tried the same from an unfiltered network.' : ''}`}
    >
      <Table
        label="Endpoints"
        head={['Endpoint', 'The probe saw', 'The control saw'].slice(0, columns)}
        rows={rows.map((row) => row.slice(0, columns))}
        initialRows={ROWS_SHOWN}
      />
    </Section>
  );
}

export function HourControl({ hour_control }: Explanation): JSX.Element | null {
  if (hour_control.length === 0) return null;
  const worked = (ok: number, failed: number): string =>
    ok + failed > 0 ? `${number(ok)} of ${number(ok + failed)}` : '–';
  const rows = hour_control.map((row) => [
    row.hostname,
    worked(row.dns_ok, row.dns_failed),
    worked(row.tcp_ok, row.tcp_failed),
    worked(row.tls_ok, row.tls_failed),
    <span class="note">{row.addresses.join(', ')}</span>,
  ]);
  const head = ['Hostname', 'Lookups that worked', 'Connections that worked', 'Handshakes that worked', 'Addresses'];
  return (
    <Section
      title="All controls in this hour"
      note="What OONI’s servers saw of the same names for every volunteer. The rules use this too."
    >
      <Table label="All controls in this hour" head={head} rows={rows} initialRows={FEW} />
    </Section>
  );
}
