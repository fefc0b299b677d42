import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { connect, handshake, measurement, query, request, webMeasurement } from '../../support/measurements.js';
import { rowsOf } from './observing.js';

const [A, B] = ['192.88.99.1', '192.88.99.2'];
const merged = (keys: object) => rowsOf(measurement('urlgetter', keys)).web;

describe('merging operations into endpoints', () => {
  it('puts the four layers of one connection in one row', () => {
    expect(rowsOf(webMeasurement()).web).toMatchObject([
      {
        observation_idx: 1,
        hostname: 'site.example',
        ip: '192.88.99.10',
        port: 443,
        transaction_id: 4,
        dns_answer: '192.88.99.10',
        tcp_success: 1,
        tls_is_certificate_valid: 1,
        http_response_status_code: 200,
        http_title: 'Welcome',
        tags: ['classic', 'depth=0'],
        probe_analysis: 'false',
        tls_end_entity_certificate_subject: 'CN=site.example,O=Example\\, Inc.,C=US',
        tls_end_entity_certificate_san_list: ['site.example', '*.site.example'],
        tls_end_entity_certificate_fingerprint: '2978022a8b5fe37ee43b8e28e8f1f286ad2f02a564a780b3dbbd12f6bff025a0',
      },
    ]);
  });

  it('keeps a handshake off a connect to another port, another address or a failed one', () => {
    const tcp_connect = [
      connect(A, 80),
      connect(B, 443, { transaction_id: 1 }),
      connect(A, 443, { failure: 'connection_refused' }),
      connect(A, 443),
    ];
    const rows = merged({ tcp_connect, tls_handshakes: [handshake(`${A}:443`, 'a.example', { transaction_id: 1 })] });
    expect(rows.map((row) => row.tls_server_name)).toEqual([undefined, undefined, undefined, 'a.example']);
  });

  it("gives an endpoint to the system resolver's answer for its name, in whatever order they are listed", () => {
    const queries = [
      query('b.example', [A]),
      query('a.example', [A], { engine: 'doh' }),
      query('a.example', [A], { engine: 'getaddrinfo' }),
    ];
    const rows = merged({
      queries,
      tcp_connect: [connect(A, 443)],
      tls_handshakes: [handshake(`${A}:443`, 'a.example')],
    });
    expect(rows.map((row) => row.port)).toEqual([null, null, 443]);
  });

  it('finds the address and traffic of an old handshake in the network events', () => {
    const events = (address: string, end: number) => [
      { operation: 'connect', address, t: 0.1 },
      { operation: 'write', num_bytes: 200, t: 0.15 },
      { operation: 'read', num_bytes: 900, t: 0.18 },
      { operation: 'tls_handshake_done', t: end },
      { operation: 'read', num_bytes: 5000, t: 0.9 },
    ];
    const rows = merged({
      tcp_connect: [connect(A, 443), connect(B, 443)],
      tls_handshakes: [handshake('', 'a.example', { t: 0.3 })],
      network_events: [...events(`${A}:443`, 0.2), ...events(`${B}:443`, 0.3)],
    });
    expect(rows[1]).toMatchObject({
      ip: B,
      tls_handshake_read_bytes: 900,
      tls_handshake_last_operation: 'read_1',
      tls_handshake_time: 0.2,
    });
  });

  it("counts a handshake's bytes apart from those of the request after it", () => {
    const link = { transaction_id: 7 };
    const network_events = [
      { operation: 'read', num_bytes: 900, t: 0.2, ...link },
      { operation: 'read', num_bytes: 5000, t: 0.4, ...link },
    ];
    const rows = merged({
      tls_handshakes: [handshake(`${A}:443`, 'a.example', link)],
      requests: [request('https://a.example/', {}, link)],
      network_events,
    });
    expect(rows).toMatchObject([{ tls_handshake_read_bytes: 900, http_bytes_received: 5900 }]);
  });

  it('never puts a QUIC handshake on a TCP connection', () => {
    const rows = merged({ tcp_connect: [connect(A, 443)], quic_handshakes: [handshake(`${A}:443`, 'a.example')] });
    expect(rows.map((row) => row.tls_network)).toEqual([undefined, 'udp']);
  });

  it('follows a relative redirect, also to a request that got no response', () => {
    const requests = [
      request('http://a.example/next', {}, { response: null, failure: 'connection_reset' }),
      request('http://a.example', { code: 302, headers: { location: '/next' } }),
    ];
    expect(merged({ requests })).toMatchObject([
      { redirect_depth: 1, http_request_redirect_from: 'http://a.example' },
      { redirect_depth: 0 },
    ]);
  });

  it('loses no operation and doubles none', () => {
    const operation = fc.record({
      ip: fc.constantFrom(A, B, '2001:db8::1', '[scrubbed]', 'proxy.example'),
      port: fc.constantFrom(80, 443, 70_000),
      host: fc.constantFrom('a.example', 'b.example'),
      transaction_id: fc.constantFrom(undefined, 0, 1, 2),
      tags: fc.constantFrom(null, ['depth=0'], ['depth=1']),
      failure: fc.constantFrom(null, 'eof_error'),
      network: fc.constantFrom('tcp', 'quic'),
    });
    const some = fc.array(operation, { maxLength: 8 });
    const property = fc.property(some, some, some, some, (lookups, connects, handshakes, requests) => {
      const address = ({ ip, port }: any) => `${ip.includes(':') ? `[${ip}]` : ip}:${port}`;
      const rows = merged({
        queries: lookups.map((each, t) => query(each.host, [each.ip], { ...each, t })),
        tcp_connect: connects.map((each, t) => connect(each.ip, each.port, { ...each, t })),
        tls_handshakes: handshakes.map((each, t) => handshake(address(each), each.host, { ...each, t })),
        requests: requests.map((each, t) =>
          request(`https://${each.host}/`, {}, { ...each, address: address(each), t }),
        ),
      });
      const layers = { dns_t: lookups, tcp_t: connects, tls_t: handshakes, http_t: requests };
      for (const [column, given] of Object.entries(layers))
        expect(rows.flatMap((row: any) => row[column] ?? []).sort()).toEqual([...given.keys()]);
      for (const row of rows as any[]) {
        const ips = Object.entries(layers).map(([column, given]) => given[row[column]]?.ip);
        expect(new Set(ips.filter((ip) => ip && ip !== 'proxy.example')).size).toBeLessThanOrEqual(1);
      }
    });
    fc.assert(property, { seed: 5, numRuns: 400 });
  });

  it('refuses a measurement with too many operations', () => {
    expect(() => merged({ tcp_connect: Array(5001).fill(connect(A, 80)) })).toThrow(/more than 5000/);
  });
});
