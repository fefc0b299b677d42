import { compactTestName } from '../../platform/archive-key.js';
import type { SupportedTest } from '../../platform/nettest-names.js';
import { browserWeb } from './browser-web.js';
import { dnsConsistency } from './dns-consistency.js';
import { dnscheck } from './dnscheck.js';
import { echcheck } from './echcheck.js';
import { facebookMessenger } from './facebook-messenger.js';
import { httpHeaderFieldManipulation } from './http-header-field-manipulation.js';
import { httpInvalidRequestLine } from './http-invalid-request-line.js';
import { httpRequests } from './http-requests.js';
import type { Nettest } from './nettest.js';
import { openvpn } from './openvpn.js';
import { pings, quicping } from './pings.js';
import { psiphon } from './psiphon.js';
import { riseupvpn } from './riseupvpn.js';
import { signal } from './signal.js';
import { sniBlocking } from './sni-blocking.js';
import { stunreachability } from './stunreachability.js';
import { telegram } from './telegram.js';
import { tlsmiddlebox } from './tlsmiddlebox.js';
import { torsf, vanillaTor } from './tor-bootstrap.js';
import { tor } from './tor.js';
import { urlgetter } from './urlgetter.js';
import { webConnectivity } from './web-connectivity.js';
import { whatsapp } from './whatsapp.js';

const READERS: Readonly<Record<SupportedTest, Nettest>> = {
  browser_web: browserWeb,
  dns_consistency: dnsConsistency,
  dnscheck,
  dnsping: pings,
  echcheck,
  facebook_messenger: facebookMessenger,
  http_header_field_manipulation: httpHeaderFieldManipulation,
  http_invalid_request_line: httpInvalidRequestLine,
  http_requests: httpRequests,
  openvpn,
  psiphon,
  quicping,
  riseupvpn,
  signal,
  simplequicping: pings,
  sni_blocking: sniBlocking,
  stunreachability,
  tcpping: pings,
  telegram,
  tlsmiddlebox,
  tlsping: pings,
  tor,
  torsf,
  urlgetter,
  vanilla_tor: vanillaTor,
  web_connectivity: webConnectivity,
  whatsapp,
};

/** The tests that give observations, by `test_name`. Any other is counted as unsupported. */
export const NETTESTS: ReadonlyMap<string, Nettest> = new Map(Object.entries(READERS));

const FULL_NAMES = new Map([...NETTESTS.keys()].map((name) => [compactTestName(name), name]));

/** The `test_name` of a supported test as a key spells it. Any other keeps the key's spelling. */
export function fullTestName(name: string): string {
  return FULL_NAMES.get(compactTestName(name)) ?? compactTestName(name);
}
