import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { NETTESTS } from '../../../functions/observations/nettests/registry.js';
import { ADDRESS as A, connect, measurement, query, request, webMeasurement } from '../../support/measurements.js';
import { hasRealData, realData } from '../../support/services.js';
import { CASES } from './nettest-cases.js';
import { rowsOf } from './observing.js';

/** Replaces the nth value of a JSON tree. */
function withValue(tree: unknown, nth: number, value: unknown) {
  let seen = 0;
  return JSON.parse(JSON.stringify(tree, (_, old) => (seen++ === nth ? value : old)));
}

describe('nettests', () => {
  it.each(CASES)('%s %s', (name, _, keys, expected) => {
    const { web, middlebox } = rowsOf(measurement(name, keys, { input: 'https://a.example/' }));
    expect([...web, ...middlebox]).toMatchObject(expected);
  });

  it('has a case for each', () => {
    expect(new Set(CASES.map(([name]) => name.replace('stun_', 'stun')))).toEqual(new Set(NETTESTS.keys()));
  });

  it('reads any JSON in any place without breaking', () => {
    const cases = [
      ...CASES.map(([name, , keys]) => [name, keys] as const),
      ...Array(5).fill(['web_connectivity', webMeasurement().test_keys]),
    ];
    const odd = fc.oneof(
      fc.jsonValue({ maxDepth: 2 }),
      fc.constantFrom('::ffff:1.2.3.4', 'fe80::1%eth0', '[', '\0', '__proto__', [[]], [null]),
    );
    const property = fc.property(
      fc.constantFrom(...cases),
      fc.integer({ min: 1, max: 70 }),
      odd,
      ([name, keys], nth, value) => {
        expect(
          rowsOf(measurement(name, withValue(keys, nth, value), { input: 'https://a.example/' })).shared.is_supported,
        ).toBe(1);
      },
    );
    fc.assert(property, { seed: 6, numRuns: 1500 });
  });

  it("keeps the helper's view, and a handshake of its that has no connect", () => {
    const control = {
      dns: { addrs: ['alias.example', A] },
      tls_handshake: { [`${A}:443`]: { status: false, failure: 'eof_error' } },
      ip_info: { [A]: { asn: 64_500 } },
    };
    const rows = rowsOf(webMeasurement('a.example', {}, { control })).control;
    expect(rows).toMatchObject([
      { ip: A, tls_success: 0, dns_success: 1, ip_asn: 64_500, ip_is_bogon: 0 },
      { ip: 'alias.example' },
    ]);
    expect(rows[1]).not.toHaveProperty('ip_is_bogon');
    expect(rowsOf(webMeasurement('a.example', {}, { control_failure: 'eof_error' }))).toMatchObject({
      control: [],
      shared: { control_failure: 'eof_error' },
    });
  });

  it.skipIf(!hasRealData)("trusts Signal's own root, but only for the certificate's name and dates", () => {
    const real = JSON.parse(readFileSync(join(realData, 'measurements/signal_022.json'), 'utf8'));
    const validity = (change: object, more = {}) => {
      const tls_handshakes = [{ ...real.test_keys.tls_handshakes[0], failure: 'ssl_unknown_authority', ...change }];
      return rowsOf({ ...real, ...more, test_keys: { tls_handshakes } }).web[0]?.tls_is_certificate_valid;
    };
    expect([
      validity({}),
      validity({ server_name: 'chat.signal.org' }),
      validity({}, { measurement_start_time: '2031-01-01' }),
    ]).toEqual([1, 0, 0]);
  });
});

describe('enrichment', () => {
  const answered = (ip: string, more = {}) =>
    rowsOf(measurement('urlgetter', { queries: [query('a.example', [], { answers: [{ ipv4: ip, ...more }] })] }))
      .web[0];

  it.each([
    '10.1.2.3',
    '100.64.0.1',
    '240.0.0.1',
    '::1',
    'fd00::1',
    '::ffff:8.8.8.8',
    '2002:a00:1::',
    '2001:0:7f00:1::',
  ])('knows the bogon %s', (ip) => {
    expect(answered(ip)).toMatchObject({ ip_is_bogon: 1, ip_asn: 64_666, ip_cc: 'ZZ' });
  });

  it.each(['8.8.8.8', '100.128.0.1', '2002:6440:1::', '2606:4700::1'])(
    'falls back on the AS that the probe gave for %s',
    (ip) => {
      expect(answered(ip, { asn: 'AS64500', as_org_name: 'Org' })).toMatchObject({
        ip_is_bogon: 0,
        ip_asn: 64_500,
        ip_as_org_name: 'Org',
      });
    },
  );

  it('writes names and addresses in one form', () => {
    const keys = {
      queries: [query('ЯНДЕКС.рф.', ['2606:4700:0:0::00A1'])],
      tcp_connect: [connect('2606:4700::a1', 443)],
    };
    expect(rowsOf(measurement('urlgetter', keys)).web).toMatchObject([
      { hostname: 'xn--d1acpjx3f.xn--p1ai', ip: '2606:4700::a1', port: 443 },
    ]);
  });

  it.each([
    ['unknown_failure: dial tcp [scrubbed]: connect: no route to host', 'host_unreachable'],
    [
      'unknown_failure: Der angeforderte Name ist gültig, es wurden jedoch keine Daten des angeforderten Typs gefunden',
      'dns_no_answer',
    ],
    ...[
      'Удаленный хост принудительно разорвал существующее подключение.',
      '远程主机强迫关闭了一个现有的连接。',
      'Se ha forzado la interrupción de una conexión existente por el host remoto.',
      'Etäisäntä sulki olemassa olevan yhteyden.',
    ].map((words) => [`unknown_failure: read tcp [scrubbed]->[scrubbed]: wsarecv: ${words}`, 'connection_reset']),
    ['unknown_failure: wsasend: Программа на вашем хост-компьютере разорвала подключение.', 'connection_aborted'],
    ['unknown_failure: connectex: 由于目标计算机积极拒绝，无法连接。', 'connection_refused'],
    ['unknown_failure: read udp [scrubbed]: wsarecv: x', 'unknown_failure: read udp [scrubbed]: wsarecv: x'],
    ['read tcp [scrubbed]: wsarecv: Удаленный хост', 'connection_reset'],
    ['Get http://192.88.99.7:80/x: eof_error', 'eof_error'],
    ['connection_refused_error', 'connection_refused'],
    ['unknown_failure: new', 'unknown_failure: new'],
    [true, 'true'],
    ['', null],
  ])('reads the failure %s as %s', (failure, expected) => {
    expect(rowsOf(measurement('urlgetter', { tcp_connect: [connect(A, 80, { failure })] })).web[0]?.tcp_failure).toBe(
      expected,
    );
  });

  it.each(['192.88.99.7', '2606:4700::7'])("leaves the probe's own address %s in no row", (own) => {
    const url = `http://portal.example/?ip=${encodeURIComponent(own)}&via=${own}7`;
    const response = {
      body: `<title>${own}</title>`,
      headers: { Location: { format: 'base64', data: btoa(url) }, Server: own },
    };
    const keys = {
      queries: [query('a.example', [own])],
      tcp_connect: [connect(own, 80, { failure: `unknown_failure ${own}` })],
      requests: [request(url, response)],
    };
    const rows = rowsOf(
      webMeasurement('a.example', { probe_ip: own, resolver_ip: own }, { ...keys, control: { dns: { addrs: [own] } } }),
    );
    expect(decodeURIComponent(JSON.stringify(rows)).replaceAll(`${own}7`, '')).not.toContain(own);
    expect(rows.web[0]).toMatchObject({ ip: 'scrubbed', port: 80 });
    expect(rows.web.at(-1)?.http_request_url).toBe(`http://portal.example/?ip=[scrubbed]&via=${own}7`);
    expect(rows.shared).toMatchObject({ resolver_ip: '', resolver_is_scrubbed: 1, resolver_asn: 64_497 });
  });
});
