import { rawMeasurement } from '../../cli/synthetic/measurement.js';
import { parseTime } from '../../functions/platform/time.js';

export const PLANTED_TITLE = (site: string) => `${site} (restricted)  by the Board`;

/** Self-signed, for filter.example. */
export const CERTIFICATE =
  'MIIBSDCB+6ADAgECAhQEFc/83FE9OCjnDqZhmaH+tts5+DAFBgMrZXAwGTEXMBUGA1UEAwwOZmlsdGVyLmV4YW1wbGUwIBcNMjYxMjI2MTk1NDQwWhgPMjA1MTA4MTcxOTU0NDBaMBkxFzAVBgNVBAMMDmZpbHRlci5leGFtcGxlMCowBQYDK2VwAyEAnmLmxXxXPEpMzbwLYMMlvEvrCO4bEtuLe2aot6P03nKjUzBRMB0GA1UdDgQWBBRBKctItOh8sfQigRZzeEqMWrQrWDAfBgNVHSMEGDAWgBRBKctItOh8sfQigRZzeEqMWrQrWDAPBgNVHRMBAf8EBTADAQH/MAUGAytlcANBAPKyZuE9yuOxzlkPgHPKiyafl1+cSo+zM40/z9laF2OtFNodLAVrKaUTsNJTRW2yn8xIQEM4pFKwqtHfNQakuAY=';

function visit(probe_cc: string, site: string, index: number, change: (keys: any) => void) {
  const url = `${site.startsWith('forged') ? 'https' : 'http'}://${site}/`;
  const probe_asn = 64504 + (index % 2);
  const probe = { probe_cc, probe_asn, resolver_asn: probe_asn, software_version: '5.2.0', name: site, sendsId: true };
  const time = parseTime('2026-03-08T23:10') + index;
  const measurement: any = rawMeasurement({ probe, url, outcome: 'ok', time });
  change(measurement.test_keys);
  return measurement;
}

const response = (code: number, body: string, headers: object = { Server: 'filter' }) => ({ code, body, headers });
const page = (title: string) => `<html><TITLE lang="en">\n ${title}\n</TITLE>Sorry</html>`;
const shows =
  (title: string, code = 200, headers?: object) =>
  (keys: any) => {
    keys.requests[0].response = response(code, page(title), headers);
  };

const names = (word: string, count: number) => Array.from({ length: count }, (_, index) => `${word}${index}.example`);
const each = (sites: string[], change: (site: string) => (keys: any) => void, probe_cc = 'XC') =>
  sites.map((site, index) => visit(probe_cc, site, index, change(site)));

/** A blockpage, a redirect, a sinkhole and a certificate that no fingerprint knows, among more widely shared things that are neither. */
export function plantedMeasurements(): object[] {
  return [
    ...each(names('paged', 5), (site) => shows(PLANTED_TITLE(site))),
    ...each(names('sent', 4), (site) => (keys) => {
      const Location = `http://notice.example/why/${site}?from=${site}`;
      keys.requests[0].response = response(302, '', { Location });
      const request = { ...keys.requests[0].request, url: Location, headers: {} };
      keys.requests.unshift({ failure: null, request, response: response(200, `About ${site}`), t: 1 });
    }),
    ...each(names('sunk', 3), () => (keys) => {
      keys.queries[0].answers[0].ipv4 = keys.tcp_connect[0].ip = '192.88.99.250';
      keys.tcp_connect[0].status = { success: false, failure: 'generic_timeout_error' };
      Object.assign(keys.requests[0], { failure: 'generic_timeout_error', response: response(0, '', {}) });
    }),
    ...each(names('forged', 3), () => (keys) => {
      const failure = 'ssl_unknown_authority';
      Object.assign(keys.tls_handshakes[0], { failure, peer_certificates: [{ format: 'base64', data: CERTIFICATE }] });
      Object.assign(keys.requests[0], { failure, response: response(0, '', {}) });
    }),
    ...each(names('guarded', 9), () => shows('Just a moment...', 403, { Server: 'cloudflare', 'cf-ray': '1' })),
    ...each(names('lapsed', 8), () => shows('This domain is for sale')),
    ...each(names('broken', 7), () => shows('502 Bad Gateway', 502)),
    ...each(
      ['a', 'b', 'c', 'd', 'e', 'f'].map((name) => `${name}.owner.example`),
      () => shows('One owner'),
    ),
    ...each(names('fine', 6), () => () => undefined),
    ...each(
      names('known', 6),
      () => (keys) => {
        keys.requests[0].response = response(
          200,
          `${page('Restricted')}This address is restricted by order of the Example Authority`,
        );
      },
      'XA',
    ),
  ];
}
