/** Self-signed, for site.example. Its key was thrown away. */
export const CERTIFICATE = {
  format: 'base64',
  data: 'MIIB/jCCAaSgAwIBAgIUD4CeTJbDPaOXoa+UnNFECmsJ3pUwCgYIKoZIzj0EAwIwPDELMAkGA1UEBhMCVVMxFjAUBgNVBAoMDUV4YW1wbGUsIEluYy4xFTATBgNVBAMMDHNpdGUuZXhhbXBsZTAeFw0yNjEyMjUxNzE2MDBaFw0zNjEyMjIxNzE2MDBaMDwxCzAJBgNVBAYTAlVTMRYwFAYDVQQKDA1FeGFtcGxlLCBJbmMuMRUwEwYDVQQDDAxzaXRlLmV4YW1wbGUwWTATBgcqhkjOPQIBBggqhkjOPQMBBwNCAATWArl4KkAU/3O2qK+fM4K4mC5hxepSQOdIMMQp5LJydL5F7vymq7g56FsHwmIx8nPZ7EVxknIwy/G8MgRsV+K/o4GDMIGAMB0GA1UdDgQWBBRIHx4a+w8bYX1IGUMg5mUo0yiLdjAfBgNVHSMEGDAWgBRIHx4a+w8bYX1IGUMg5mUo0yiLdjAPBgNVHRMBAf8EBTADAQH/MC0GA1UdEQQmMCSCDHNpdGUuZXhhbXBsZYIOKi5zaXRlLmV4YW1wbGWHBMAAAgEwCgYIKoZIzj0EAwIDSAAwRQIhANEugikgelVddglps2Pns2dtUymd2Y8L8vEBj9C3EcgyAiACWJd2E8eUO1VZDIrwYvqq7mo0if3d9tbXjGYW4lUGIg==',
};

export const ADDRESS = '192.88.99.10';

export function query(hostname: string, addresses: string[], more: object = {}) {
  const answers = addresses.map((ip) =>
    ip.includes(':') ? { answer_type: 'AAAA', ipv6: ip } : { answer_type: 'A', ipv4: ip },
  );
  return { hostname, query_type: 'A', engine: 'system', failure: null, answers, t: 0.012345678, ...more };
}

export function connect(ip: string, port: number, { failure = null, ...more }: Record<string, unknown> = {}) {
  return { ip, port, status: { failure, success: failure === null }, t: 0.123456789, ...more };
}

export function handshake(address: string, server_name: string, more: object = {}) {
  return {
    address,
    server_name,
    failure: null,
    no_tls_verify: false,
    tls_version: 'TLSv1.3',
    peer_certificates: [CERTIFICATE],
    t: 0.25,
    ...more,
  };
}

export function request(url: string, response: object = {}, more: object = {}) {
  return {
    failure: null,
    request: { url, method: 'GET', body: '', headers: {} },
    response: { code: 200, body: '<title>Welcome</title>', headers: { Server: 'nginx' }, ...response },
    t: 0.5,
    ...more,
  };
}

/** A measurement of any test, from Italy on 1 March 2024 at 10:00. */
export function measurement(test_name: string, test_keys: unknown, more: object = {}) {
  return {
    annotations: { platform: 'linux' },
    data_format_version: '0.2.0',
    input: null,
    measurement_start_time: '2024-03-01 10:00:05',
    probe_asn: 'AS64496',
    probe_cc: 'IT',
    probe_ip: '127.0.0.1',
    report_id: '20240301T100000Z_report_1',
    resolver_asn: 'AS64497',
    resolver_ip: '192.88.99.53',
    software_name: 'ooniprobe',
    software_version: '3.20.0',
    test_keys,
    test_name,
    test_runtime: 0.6500101089477539,
    test_start_time: '2024-03-01 10:00:00',
    test_version: '0.5.28',
    ...more,
  } as Record<string, any>;
}

/** A healthy Web Connectivity 0.5 measurement. It gives one row of obs_web and two of obs_web_ctrl. */
export function webMeasurement(host = 'site.example', more: object = {}, keys: object = {}) {
  const [input, address] = [`https://${host}/`, `${ADDRESS}:443`];
  const link = { transaction_id: 4, tags: ['classic', 'depth=0'] };
  const test_keys = {
    queries: [query(host, [ADDRESS], { transaction_id: 1 })],
    tcp_connect: [connect(ADDRESS, 443, link)],
    tls_handshakes: [handshake(address, host, link)],
    requests: [request(input, {}, { address, ...link })],
    control: {
      dns: { failure: null, addrs: [ADDRESS] },
      tcp_connect: { [address]: { status: true, failure: null } },
      http_request: {
        body_length: 22,
        failure: null,
        status_code: 200,
        title: 'Welcome',
        headers: { Server: 'nginx' },
      },
    },
    control_failure: null,
    blocking: false,
    ...keys,
  };
  return measurement('web_connectivity', test_keys, { input, ...more });
}

/** Distinct healthy measurements. */
export function webMeasurements(count: number, prefix = 'site', more: object = {}) {
  return Array.from({ length: count }, (_, index) => webMeasurement(`${prefix}${index}.example`, more));
}
